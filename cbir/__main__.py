from cbir.cli import main

main(prog_name="cbir")

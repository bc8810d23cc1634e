"""The command line, on really indexed photos."""

import json
import shutil
from pathlib import Path

from PIL import PngImagePlugin

from tests.library import cbir
from tests.pictures.asking import mirrored, sample


def found(data_dir, *query):
    return [Path(line).stem for line in cbir(data_dir, "search", *query).stdout.splitlines()]


def test_lessons_and_corrections_outlast_the_folder_being_forgotten_and_added_again(
    indexed, samples, tmp_path
):
    mirrored(sample("rocket")).save(outside := tmp_path / "outside.jpg")
    assert found(indexed, "--like", outside) == ["rocket"]

    taught = cbir(indexed, "teach", "liftoff", outside, "--not", samples / "stars.jpg").stdout
    corrected = cbir(indexed, "teach", "person", "--wrong", samples / "astronaut.png").stdout
    assert "liftoff: 1 yes, 1 no" in taught
    refused = cbir(indexed, "teach", "and", outside, check=False).stderr
    assert refused.startswith("Error: “and” is part of the query language")
    cbir(indexed, "forget", samples, "--yes")
    cbir(indexed, "index", "--glance", shutil.copytree(samples, tmp_path / "moved"))

    assert set(found(indexed, "liftoff or person")) - {"cameraman"} == {"rocket"}
    cbir(indexed, "teach", "--undo", corrected.split()[0])
    assert "astronaut" in found(indexed, "person")


def test_duplicates_are_listed_and_none_is_deleted(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    captioned = PngImagePlugin.PngInfo()
    captioned.add_text("Title", "Chelsea")
    sample("cat").save(folder / "cat.png")
    sample("cat").save(folder / "cat, captioned.png", pnginfo=captioned)
    sample("cat").resize((225, 150)).save(folder / "cat, small.jpg")
    sample("coffee").save(folder / "coffee.jpg")
    shutil.copy(folder / "coffee.jpg", folder / "coffee again.jpg")
    sample("rocket").save(folder / "rocket.jpg")
    cbir(tmp_path / "data", "index", "--glance", folder)

    def groups(*options):
        lines = cbir(tmp_path / "data", "duplicates", "--json", *options).stdout.splitlines()
        return sorted(
            (x["kind"], sorted(Path(f).stem for f in x["files"])) for x in map(json.loads, lines)
        )

    coffees = "exact", ["coffee", "coffee again"]
    assert groups() == [coffees, ("near", ["cat", "cat, captioned", "cat, small"])]
    assert groups("--exact") == [("exact", ["cat", "cat, captioned"]), coffees]
    assert "only nearly alike: 1." in cbir(tmp_path / "data", "duplicates").stderr
    assert len(list(folder.iterdir())) == 6

"""Time scans of a folder of many small files, which is made in a scratch library and then deleted.

A scan opens no photo, so the files' content plays no part. TMPDIR chooses the disk.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from django.conf import settings

from cbir.install import prepare
from indexer import catalogue, folders, scanning

FILES_A_DIRECTORY = 100


@click.command(help=__doc__)
@click.option("--files", default=100_000, show_default=True, type=click.IntRange(min=1))
@click.option("--in-scratch", is_flag=True, hidden=True)
def main(files: int, in_scratch: bool) -> None:
    if in_scratch:
        _measure(settings.DATA_DIR.parent / "photos", files)
        return
    # Settings are read once, so the scratch library takes a process of its own.
    with tempfile.TemporaryDirectory() as scratch:
        library = {"CBIR_DATA_DIR": f"{scratch}/data", "CBIR_DATABASE_URL": ""}
        command = [sys.executable, "-m", "benchmarks.rescan", f"--files={files}", "--in-scratch"]
        subprocess.run(command, env=os.environ | library, check=True)


def _measure(root: Path, files: int) -> None:
    prepare()
    for number in range(files):
        _write(root / f"{number // FILES_A_DIRECTORY:05}" / f"IMG_{number:07}.JPG", number)
    folders.add(root)
    _scan("first scan")
    _scan("unchanged")
    _write(root / "00000" / "new.jpg", files)
    _scan("one new file")
    (root / "00000").rename(root / "renamed")
    _scan("one directory renamed")
    away = root.rename(root.with_name("away"))
    _scan("drive unplugged")
    _scan("still unplugged")
    away.rename(root)
    _scan("plugged in again")


def _write(path: Path, number: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(str(number))
    os.utime(path, (number, number))


def _scan(what: str) -> None:
    started, cpu = time.perf_counter(), time.process_time()
    scanning.scan()
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    counts = catalogue.status()
    click.echo(
        f"{what:22} {seconds:6.1f} s ({cpu:.1f} s of CPU);"
        f" {counts['photos']:,} files, {counts['offline']:,} offline"
    )


if __name__ == "__main__":
    main()

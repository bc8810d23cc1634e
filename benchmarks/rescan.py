"""Time scans of a folder of many small files, which is made in a scratch library and then deleted.

A scan opens no photo, so the files' content plays no part. TMPDIR chooses the disk.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from benchmarks.command import scratch_library
from benchmarks.stopwatch import Stopwatch
from cbir.install import prepare
from indexer import catalogue, folders, scanning

FILES_A_DIRECTORY = 100
T = TypeVar("T")


@click.command(help=__doc__)
@click.option("--files", default=100_000, show_default=True, type=click.IntRange(min=1))
@click.option("--in-scratch", type=click.Path(path_type=Path), hidden=True)
def main(files: int, in_scratch: Path | None) -> None:
    if in_scratch:
        _measure(in_scratch, files)
        return
    # Settings are read once, so the scratch library takes a process of its own.
    with scratch_library() as (photos, library):
        options = f"--files={files}", f"--in-scratch={photos}"
        subprocess.run(
            [sys.executable, "-m", "benchmarks.rescan", *options], env=library, check=True
        )


def _measure(root: Path, files: int) -> None:
    prepare()
    for number in range(files):
        _write(root / f"{number // FILES_A_DIRECTORY:05}" / f"IMG_{number:07}.JPG", number)
    folders.add(root)
    _timed("first scan", scanning.scan)
    walks = _timed("unchanged", scanning.scan)
    _timed("a peek, unchanged", lambda: scanning.peek(walks))
    _write(root / "00000" / "new.jpg", files)
    _timed("a peek, one new file", lambda: scanning.peek(walks))
    (root / "00000").rename(root / "renamed")
    _timed("one directory renamed", scanning.scan)
    away = root.rename(root.with_name("away"))
    _timed("drive unplugged", scanning.scan)
    _timed("still unplugged", scanning.scan)
    away.rename(root)
    _timed("plugged in again", scanning.scan)


def _write(path: Path, number: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(str(number))
    os.utime(path, (number, number))


def _timed(what: str, work: Callable[[], T]) -> T:
    with Stopwatch() as watch:
        result = work()
    counts = catalogue.status()
    click.echo(
        f"{what:22} {watch.seconds:7.2f} s ({watch.cpu_seconds:.2f} s of CPU);"
        f" {counts['photos']:,} files, {counts['offline']:,} offline"
    )
    return result


if __name__ == "__main__":
    main()

"""Bring back a library from a backup, into either kind of database."""

from __future__ import annotations

from pathlib import Path

import click

from cbir.renames import follow_renames
from cbir.search import publisher
from indexer import backup, report
from indexer.storage import storage_errors


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite the library that is there now.")
def command(file: Path, replace: bool) -> None:
    backup.restore(file, replace=replace)
    with storage_errors():
        follow_renames()
        publisher.rebuild()
    click.echo("\n".join(report.summary()))

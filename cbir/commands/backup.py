"""Save the library to one file: evidence, accounts, words, searches and uploads."""

from __future__ import annotations

from pathlib import Path

import click

from cbir.commands._losses import lost_examples
from indexer import backup
from indexer.errors import IndexerError


@click.command(help=__doc__)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def command(file: Path, overwrite: bool) -> None:
    if file.exists() and not overwrite:
        raise IndexerError(f"{file} exists. Choose another name, or add --overwrite.")
    for loss in backup.write(file, lost_examples()):
        click.echo(loss, err=True)
    size = file.stat().st_size / 1e6
    click.echo(f"Saved {click.format_filename(file)} ({size:,.1f} MB).")
    click.echo("The photos in your folders are not in it.")

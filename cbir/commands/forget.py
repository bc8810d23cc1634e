"""Take a folder out of the library. Its photos stay on disk."""

from __future__ import annotations

import click

from cbir.commands._paths import LibraryPath
from cbir.search import publisher
from indexer import folders
from indexer.report import printable


@click.command(help=__doc__)
@click.argument("path", metavar="FOLDER", type=LibraryPath())
@click.option("--offline", is_flag=True, help="Keep the folder; forget only its offline files.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(path: str, offline: bool, yes: bool) -> None:
    folder = folders.find(path)
    if not yes:
        count = folder.offline_count if offline else folder.file_count
        question = f"Forget all that is known of {count:,} files in {printable(folder.shown)}?"
        click.confirm(question, abort=True)
    count = folders.forget(folder, only_offline=offline)
    publisher.publish()
    click.echo(f"Files forgotten: {count:,}.")
    for inner in folders.within(folder):
        click.echo(printable(f"{inner.shown} is a folder of its own, and is still indexed."))

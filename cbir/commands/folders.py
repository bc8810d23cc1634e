"""List the photo folders, or change what one leaves out."""

from __future__ import annotations

import click

from cbir.commands._paths import LibraryPath
from indexer import excludes, folders
from indexer.report import printable


@click.command(help=__doc__)
@click.argument("path", metavar="[FOLDER]", required=False, type=LibraryPath())
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Add a .gitignore pattern.")
@click.option("--unexclude", multiple=True, metavar="PATTERN", help="Take a pattern away.")
def command(path: str | None, exclude: tuple[str, ...], unexclude: tuple[str, ...]) -> None:
    chosen = [folders.find(path)] if path else folders.listed()
    if exclude or unexclude:
        if not path:
            raise click.UsageError("Name the folder that the pattern applies to.")
        [folder] = chosen
        dropped = set(excludes.tidied(unexclude, folder.root))
        if unknown := dropped.difference(folder.excludes):
            raise click.UsageError(f"{unknown.pop()!r} is not one of that folder's patterns.")
        kept = [pattern for pattern in folder.excludes if pattern not in dropped]
        folders.set_excludes(folder, [*kept, *exclude])
    if not chosen:
        click.echo("There are no folders yet. Add one with `cbir index FOLDER`.")
    for folder in chosen:
        offline = f", {count:,} offline" if (count := folder.offline_count) else ""
        click.echo(printable(f"{folder.shown}  (files: {folder.file_count:,}{offline})"))
        for pattern in folder.excludes:
            click.echo(f"  excludes {pattern}")
        if folder.problem:
            click.echo(printable(f"  {folder.problem}"))

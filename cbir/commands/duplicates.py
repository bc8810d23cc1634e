"""Print groups of exact and near copies. Nothing is deleted."""

from __future__ import annotations

import json

import click

from cbir.search.likeness import duplicates
from indexer import paths
from indexer.report import printable


@click.command(help=f"{__doc__} The largest picture of each group comes first.")
@click.option("--exact", is_flag=True, help="Only groups whose pixels are the very same.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each group.")
def command(exact: bool, as_json: bool) -> None:
    count = near = 0
    for group in duplicates.groups(exact):
        count += 1
        near += group.kind == "near"
        files = [paths.readable(file.location) for file in group.files]
        click.echo(json.dumps({"kind": group.kind, "files": files}) if as_json else _lines(files))
    click.echo(f"Groups of copies: {count:,}.", err=True)
    if near:
        click.echo(
            f"Of those, only nearly alike: {near:,}. Look before you delete, or add --exact.",
            err=True,
        )


def _lines(files: list[str]) -> str:
    return "".join(f"{printable(file)}\n" for file in files)

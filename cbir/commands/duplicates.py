"""Print groups of exact and near copies. Nothing is deleted."""

from __future__ import annotations

import json

import click

from cbir.search.likeness import duplicates
from indexer import paths
from indexer.models import Photo


@click.command(help=f"{__doc__} The largest picture of each group comes first.")
@click.option("--exact", is_flag=True, help="Only groups whose pixels are the very same.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each group.")
def command(exact: bool, as_json: bool) -> None:
    count = 0
    for group in duplicates.groups():
        for photos in _by_content(group.photos) if exact else [group.photos]:
            files = [path for photo in photos for path in _files(photo)]
            if len(files) > 1:
                count += 1
                kind = "exact" if exact else group.kind
                click.echo(json.dumps({"kind": kind, "files": files}) if as_json else _lines(files))
    click.echo(f"Groups of copies: {count:,}.", err=True)


def _by_content(photos: list[Photo]) -> list[list[Photo]]:
    contents = dict.fromkeys(photo.content_id for photo in photos)
    return [[photo for photo in photos if photo.content_id == content] for content in contents]


def _files(photo: Photo) -> list[str]:
    """Without a RAW file that lies beside its JPEG, which is no copy of it."""
    files = photo.files.filter(paired=False).select_related("folder").order_by("spare", "id")
    return [paths.shown(paths.stored(file.location)) for file in files]


def _lines(files: list[str]) -> str:
    return "".join("".join(c if c.isprintable() else "?" for c in file) + "\n" for file in files)

"""Analyse photos again: all of them, or those at a path. Searches keep working meanwhile."""

from __future__ import annotations

import click

from cbir.commands._paths import LibraryPath
from cbir.search import publisher
from indexer import foreground, jobs, report, selection
from indexer.models import Stage


@click.command(help=__doc__)
@click.argument("path", required=False, type=LibraryPath())
@click.option("--photo", type=int, metavar="ID", help="Only this photo.")
@click.option("--analyser", metavar="NAME", help="Run only this analyser.")
@click.option("--failed", is_flag=True, help="Only files that failed.")
@click.option("--no-wait", is_flag=True, help="Queue the work for a running server, and return.")
def command(
    path: str | None, photo: int | None, analyser: str | None, failed: bool, no_wait: bool
) -> None:
    count = jobs.redo(selection.photos(path, photo, failed=failed), analyser)
    click.echo(f"Photos queued: {count:,}.")
    if count and not no_wait:
        foreground.index(Stage.STUDY, publisher.publish)
        click.echo("\n".join(report.summary()))

"""Add folders of photos, and bring the whole library up to date."""

from __future__ import annotations

import click

from cbir.commands._paths import LibraryPath
from cbir.search import publisher
from indexer import folders, foreground, report
from indexer.models import Stage

FAILURES_SHOWN = 10


@click.command(help=__doc__)
@click.argument("paths", metavar="[FOLDER]...", nargs=-1, type=LibraryPath())
@click.option("--glance", is_flag=True, help="Stop after the quick first pass.")
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out what matches, as in .gitignore. Repeat it for more. It is remembered.",
)
def command(paths: tuple[str, ...], glance: bool, exclude: tuple[str, ...]) -> None:
    if exclude and not paths:
        raise click.UsageError("--exclude needs the folder that it applies to.")
    for path in paths:
        folders.add(path, exclude)
    known_failures = report.failures()
    foreground.index(Stage.GLANCE if glance else Stage.STUDY, publisher.publish)
    failures = [line for photo, line in report.failures().items() if photo not in known_failures]
    for line in failures[:FAILURES_SHOWN]:
        click.echo(line, err=True)
    if (more := len(failures) - FAILURES_SHOWN) > 0:
        click.echo(f"And {more:,} more: see `cbir status --failed`.", err=True)
    click.echo("\n".join(report.summary()))

"""Check the whole library, and repair what can be repaired."""

from __future__ import annotations

import click

from cbir.commands._losses import lost_examples
from cbir.search import publisher
from indexer import audit, report
from indexer.storage import storage_errors


@click.command(help=__doc__)
def command() -> None:
    audit.check_database()
    with storage_errors():
        repairs = [*audit.repair(), *publisher.audit()]
    losses = [*audit.losses(), *lost_examples().values()]
    click.echo("\n".join([*repairs, *losses]) or "Nothing is wrong.")
    click.echo("\n".join(report.summary()))
    if losses:
        raise SystemExit(1)

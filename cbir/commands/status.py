"""Show how much of the library is indexed."""

from __future__ import annotations

import json

import click

from indexer import report
from indexer.progress import progress


@click.command(help=__doc__)
@click.option("--json", "as_json", is_flag=True, help="Print what the API answers.")
@click.option("--failed", is_flag=True, help="List the files that could not be read, and why.")
def command(as_json: bool, failed: bool) -> None:
    if as_json and failed:
        raise click.UsageError("Give --json or --failed, not both.")
    if as_json:
        from cbir.search import publisher

        click.echo(json.dumps({**progress(), "unpublished": publisher.backlog()}))
        return
    for line in report.failures().values() if failed else report.summary():
        click.echo(line)

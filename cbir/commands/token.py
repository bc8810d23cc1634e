"""Print a new API token."""

import click

from cbir.accounts.models import Account, Token


@click.command(help=__doc__)
@click.option("--name", default="command line", help="What it is for, to know it by later.")
@click.option("--search-only", is_flag=True, help="It can search and fetch photos, and no more.")
def command(name: str, search_only: bool) -> None:
    _, secret = Token.issue(Account.objects.owner(), name[:100], search_only=search_only)
    click.echo(secret)

"""Print a new administrator's API token, or list or revoke tokens."""

import click

from cbir.accounts.models import Account, Token


@click.command(help=__doc__)
@click.option("--name", default="command line", help="What it is for, to know it by later.")
@click.option("--search-only", is_flag=True, help="It can search and fetch photos, and no more.")
@click.option("--list", "listing", is_flag=True, help="List the tokens instead.")
@click.option("--revoke", type=int, metavar="ID", help="Revoke a token instead.")
def command(name: str, search_only: bool, listing: bool, revoke: int | None) -> None:
    if revoke is not None:
        if not Token.objects.filter(id=revoke).delete()[0]:
            raise click.ClickException(f"There is no token {revoke}. --list shows them.")
    elif listing:
        for token in Token.objects.select_related("account").order_by("id"):
            may = "search only" if token.search_only else token.account.role
            click.echo(
                f"{token.id}\t{token.created:%Y-%m-%d}\t{token.account}\t{may}\t{token.name!r}"
            )
    elif not (0 < len(name) <= 100 and name.isprintable()):
        raise click.ClickException("Give the token a name of 1 to 100 printable characters.")
    else:
        click.echo(Token.issue(Account.objects.owner(), name, search_only=search_only)[1])

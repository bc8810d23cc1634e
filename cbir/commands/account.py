"""Manage who may sign in, and print sign-in links."""

from __future__ import annotations

import click
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from cbir import server
from cbir.accounts.models import (
    Account,
    LastAdministrator,
    Role,
    SignInLink,
    keeping_an_administrator,
)

ROLES = click.Choice(Role.values)


class Accounts(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except ValidationError as error:
            raise click.ClickException(" ".join(error.messages)) from None
        except LastAdministrator as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Accounts, help=__doc__)
def command() -> None:
    pass


def _find(username: str | None) -> Account:
    owner = Account.objects.owner()
    if username is None:
        return owner
    if username.isprintable() and (account := Account.objects.filter(username=username).first()):
        return account
    raise click.ClickException(f"There is no account {username!r}. `cbir account list` shows them.")


def _print_link(account: Account) -> None:
    click.echo(server.address() + SignInLink.issue(account))


@command.command("list")
def list_() -> None:
    """List the accounts."""
    for account in Account.objects.order_by("id"):
        way = "password" if account.has_usable_password() else "link only"
        click.echo(f"{account.username}\t{account.role}\t{way}")


@command.command()
@click.argument("username", required=False)
def link(username: str | None) -> None:
    """Print a one-time sign-in link, by default for the first administrator."""
    _print_link(_find(username))


@command.command()
@click.argument("username")
@click.option("--role", type=ROLES, default=Role.VIEWER.value, show_default=True)
def add(username: str, role: str) -> None:
    """Add an account, and print a sign-in link for it."""
    Account.objects.owner()  # the first account is always an administrator
    account = Account(username=username, role=role)
    account.set_unusable_password()
    account.full_clean()
    account.save()
    _print_link(account)


@command.command()
@click.argument("username", required=False)
def password(username: str | None) -> None:
    """Set an account's password, which signs its browsers out."""
    account = _find(username)
    prompt = f"New password for {account.username}"
    chosen = click.prompt(prompt, hide_input=True, confirmation_prompt=True)
    validate_password(chosen)
    account.set_password(chosen)
    account.save(update_fields=["password"])


@command.command("role")
@click.argument("username")
@click.argument("role", type=ROLES)
def set_role(username: str, role: str) -> None:
    """Make an account an administrator or a viewer."""
    account = _find(username)
    account.role = role
    with keeping_an_administrator():
        account.save(update_fields=["role"])


@command.command()
@click.argument("username")
@click.confirmation_option(prompt="Remove the account, its tokens and its saved searches?")
def remove(username: str) -> None:
    """Remove an account, with its tokens and saved searches."""
    account = _find(username)
    with keeping_an_administrator():
        account.delete()

"""Serve the library to a browser and to programs, indexing in the background."""

from __future__ import annotations

import errno
import signal
import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress

import click
from django.conf import settings

from cbir import server
from cbir.accounts.models import LINK_LIFETIME, Account, SignInLink
from cbir.commands._paths import LibraryPath
from indexer import folders
from indexer.supervisor import Supervisor


@click.command(help=__doc__)
@click.argument("roots", metavar="[FOLDER]...", nargs=-1, type=LibraryPath())
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 for your network.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--processes", default=1, type=click.IntRange(1, 64), help="Web processes to run.")
@click.option("--no-browser", is_flag=True, help="Print the sign-in link, but do not open it.")
@click.option("--no-indexing", is_flag=True, help="Serve what has been indexed, and no more.")
def command(
    roots: tuple[str, ...],
    host: str,
    port: int,
    processes: int,
    no_browser: bool,
    no_indexing: bool,
) -> None:
    server.interrupt_on(signal.SIGINT, signal.SIGTERM)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        listener = running.enter_context(_listen(host, port))
        for root in roots:
            folders.add(root)
        names = server.names_of(host)
        running.enter_context(server.more_processes(processes - 1, listener, names))
        if not no_indexing:
            running.enter_context(Supervisor())

        server.remember_address(f"http://{names[0]}:{listener.getsockname()[1]}")
        link = _announce(host)
        if not no_browser:
            # In a thread, since a text browser does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        server.run(listener, names)


def _listen(host: str, port: int) -> socket.socket:
    if not (host.strip() and host.isascii()):  # an empty one would listen everywhere
        raise click.ClickException("--host takes an address of this machine, or 0.0.0.0 for all.")
    try:
        return server.listen(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is in use. Choose another with --port. If cbir is what is using it,"
                " `cbir account link` prints a link to sign in there."
            ) from None
        raise click.ClickException(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None


def _announce(host: str) -> str:
    link = server.address() + SignInLink.issue(Account.objects.owner())
    click.echo(f"Serving {settings.DATA_DIR} at {server.address()}/. Ctrl-C stops it.")
    if host not in server.LOOPBACK and not settings.BEHIND_TLS:
        click.echo("Other machines can connect, unencrypted. Use it on a network that you trust.")
    click.echo(f"\nSign in:  {link}\n")
    minutes = LINK_LIFETIME.seconds // 60
    click.echo(
        f"The link works once, within {minutes} minutes. `cbir account link` prints another."
    )
    return link

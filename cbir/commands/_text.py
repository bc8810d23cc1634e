"""Arguments that are words. A shell passes any bytes, but only a file's name may be any."""

from __future__ import annotations

import click


def text(argument: str) -> str:
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise click.BadParameter(
            f"“{click.format_filename(argument)}” is not UTF-8. Check your terminal's encoding."
        ) from None
    return argument

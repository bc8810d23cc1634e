"""The type of an argument that names a photo or a folder of them."""

from typing import Any

import click


class LibraryPath(click.Path):
    """Completed by the shell, but not looked at: `click.Path` would wait on a stalled share."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value

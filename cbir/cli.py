"""The `cbir` command. It imports only the subcommand that is run, so that it starts quickly."""

from __future__ import annotations

import ast
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

COMMANDS = {path.stem: path for path in (Path(__file__).parent / "commands").glob("[!_]*.py")}


class Commands(click.Group):
    def __call__(self, *args: Any, **options: Any) -> Any:
        # Or on Windows, `--exclude *.gif` would name the GIFs in the current folder.
        return self.main(*args, windows_expand_args=False, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        import django

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cbir.settings")
        django.setup()
        command: click.Command = importlib.import_module(f"cbir.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        from django.db import DatabaseError

        from indexer.errors import IndexerError
        from ontology.errors import QueryError

        try:
            return super().invoke(ctx)
        except (IndexerError, QueryError) as error:
            raise click.ClickException(str(error)) from None
        except DatabaseError as error:
            from indexer.storage import damaged_database, is_damage

            if is_damage(error):
                raise click.ClickException(damaged_database(str(error))) from None
            raise click.ClickException(
                f"The database failed: {str(error).strip().rstrip('.')}. Check that it can be"
                " reached and that its disk has room, then run the command again."
            ) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        summaries = [
            (name, ast.get_docstring(ast.parse(path.read_bytes())) or "")
            for name, path in sorted(COMMANDS.items())
        ]
        with formatter.section("Commands"):
            formatter.write_dl(summaries)


@click.group(cls=Commands)
@click.version_option(package_name="cbir")
def main() -> None:
    """Search inside your photos."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows gives a pipe its legacy code page
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    if "--help" not in sys.argv:
        from cbir.install import prepare

        prepare()

"""Create the data folder and bring its database up to date."""

from contextlib import suppress
from pathlib import Path

import click
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def prepare() -> None:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Two commands may start together on a new library.
        with FileLock(settings.DATA_DIR / "setup.lock"):
            _keep_private()
            if _is_behind():
                call_command("migrate", verbosity=0)
    except OSError as error:
        raise click.ClickException(
            f"The data folder {settings.DATA_DIR} cannot be written: {error.strerror}."
            " Set CBIR_DATA_DIR to one that can."
        ) from None


def _keep_private() -> None:
    """A folder that was there already may be open to other users, and is not ours to close."""
    if settings.DATA_DIR.stat().st_mode & 0o077:
        folders = [settings.DATA_DIR / x for x in ("examples", "index", "thumbnails", "uploads")]
        for folder in folders:
            folder.mkdir(exist_ok=True)
        if connection.vendor == "sqlite":
            Path(connection.settings_dict["NAME"]).touch()  # a new journal inherits its mode
        for path in *folders, *settings.DATA_DIR.glob("*.sqlite3*"):
            with suppress(OSError):  # a mount, such as a worker's `uploads`, has its own rules
                path.chmod(path.stat().st_mode & 0o700)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise click.ClickException(
            "This library was last used by a newer cbir. Upgrade cbir to open it."
        )
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))

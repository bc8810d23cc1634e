"""One clear message for a disk that is full or a database that is damaged or cannot be written."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import InterfaceError, OperationalError

from indexer.errors import IndexerError

NEARLY_FULL = 4 << 20


def full_disk() -> str:
    """A message if the data folder's disk is full, which the database could not have recorded."""
    if shutil.disk_usage(settings.DATA_DIR).free >= NEARLY_FULL:
        return ""
    return f"The disk that holds {settings.DATA_DIR} is full. Free some space; nothing was lost."


def is_damage(error: Exception) -> bool:
    code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF  # without its extension
    return code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def damaged_database(reason: str) -> str:
    return (
        f"The database is damaged ({' '.join(reason.split())}). Move {settings.DATA_DIR} "
        "aside, then run `cbir restore` with a backup, or `cbir index` to start again."
    )


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, OperationalError, InterfaceError) as error:
        reason = " ".join(str(error).split())
        raise IndexerError(
            full_disk()
            or f"The library in {settings.DATA_DIR} cannot be written ({reason}). Check that the "
            "disk is not full and that the database is running; nothing was lost."
        ) from error

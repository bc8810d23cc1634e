"""When storage fails: a power cut, a full disk, or a database that is damaged or out of reach."""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from indexer.errors import IndexerError

NEARLY_FULL = 4 << 20
T = TypeVar("T")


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


def write_synced(path: Path, data: bytes) -> None:
    """Once it returns, the bytes are on the disk."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def when_free(use: Callable[[], T]) -> T:
    """Windows refuses to replace a file that is being read, and to read one being replaced."""
    for pause in (0.01, 0.03, 0.1, 0.3, 1):
        with suppress(PermissionError):
            return use()
        time.sleep(pause)
    return use()


def discard(path: Path) -> None:
    """Delete a file of a cache. On Windows, one that is being read stays for a later sweep."""
    with suppress(PermissionError):
        path.unlink(missing_ok=True)


@contextmanager
def durably() -> Iterator[None]:
    """What is committed in here outlasts a power cut, which SQLite's last commits may not."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:  # where nothing commits
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA synchronous").fetchone()
        cursor.execute("PRAGMA synchronous=FULL")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA synchronous={usual}")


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

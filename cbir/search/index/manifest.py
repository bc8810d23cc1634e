"""The list of the segments that make up the index. Replacing it publishes a change at once."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np
from django.conf import settings
from django.db import connection
from numpy.typing import NDArray

from indexer.storage import when_free, write_synced

FORMAT = 4  # of the manifest and segments. Raise it when old ones will not do: they are rebuilt


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    checksum: str
    live: NDArray[np.bool_]  # false for rows that were since deleted or written again


class Position(NamedTuple):
    """A row of the catalogue's log of changes."""

    id: int = 0
    noted: str = ""


class Manifest(NamedTuple):
    entries: list[Entry]
    position: Position  # of the last change that was taken in


def location() -> Path:
    """The manifest's path. Each database has its own, since photo ids mean nothing in another."""
    database = connection.settings_dict
    address = [database[key] for key in ("HOST", "PORT", "NAME") if connection.vendor != "sqlite"]
    folder = f"{connection.vendor}-{hashlib.sha256(repr(address).encode()).hexdigest()[:8]}"
    return Path(settings.DATA_DIR, "index", folder, "manifest")


def read() -> Manifest:
    version, position, packed = msgpack.unpackb(when_free(location().read_bytes))
    if version != FORMAT:
        raise ValueError(f"the index has format {version}")
    entries = [
        Entry(name, checksum, np.unpackbits(np.frombuffer(live, np.uint8), count=size).view(bool))
        for name, checksum, size, live in packed
    ]
    return Manifest(entries, Position(*position))


def write(entries: list[Entry], position: Position) -> None:
    packed = [(e.name, e.checksum, len(e.live), np.packbits(e.live).tobytes()) for e in entries]
    draft = location().with_suffix(".draft")
    write_synced(draft, msgpack.packb([FORMAT, position, packed]))
    when_free(lambda: draft.replace(location()))

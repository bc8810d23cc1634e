"""What a result says of its photo."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db import connection

from indexer.models import Photo, State


class Card(NamedTuple):
    """Some fields of a `Photo`."""

    id: int
    state: str
    name: str
    path: str
    external_id: str | None
    width: int
    height: int
    taken: datetime | None
    digest: str


def cards(photo_ids: Iterable[int]) -> dict[int, Card]:
    """Plain SQL, since making a page of models takes as long as searching a million photos."""
    if not (listed := ", ".join(f"{photo:d}" for photo in photo_ids)):
        return {}
    columns, table = ", ".join(Card._fields), Photo._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {columns} FROM {table} WHERE id IN ({listed}) AND state <> %s", [State.GONE]
        )
        return {row[0]: Card(*row) for row in cursor.fetchall()}

"""What a result says of its photo."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from indexer import sql
from indexer.models import Photo, State


class Card(NamedTuple):
    """Some fields of a `Photo`. A page of models takes as long to make as a search."""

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
    if not (listed := ", ".join(f"{photo:d}" for photo in photo_ids)):
        return {}
    columns, table = ", ".join(Card._fields), Photo._meta.db_table
    query = f"SELECT {columns} FROM {table} WHERE id IN ({listed}) AND state <> %s"
    return {row[0]: Card(*row) for row in sql.rows(query, State.GONE)}

"""Plain SQL, for the few queries so frequent that the ORM takes longer than the database."""

from __future__ import annotations

from typing import Any

from django.db import connection


def rows(query: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return list(cursor.fetchall())

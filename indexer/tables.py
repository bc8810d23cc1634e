"""Every installed app's rows as a stream that reads the same into SQLite and PostgreSQL."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import msgpack
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.models import Field, Model

from indexer.chunks import chunks

# Django fills these itself, or they are worth nothing later.
REGENERATED_APPS = {"auth", "contenttypes", "sessions"}
SNAPSHOT = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def models() -> dict[str, type[Model]]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in REGENERATED_APPS and not model._meta.proxy
    }


def columns(model: type[Model]) -> dict[str, Field[Any, Any]]:
    return {field.attname: field for field in model._meta.concrete_fields}


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and hold up no writer. `atomic` would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute(SNAPSHOT[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def pages(model: type[Model], *names: str) -> Iterator[list[tuple[Any, ...]]]:
    """All rows, a few at a time, each with its key first."""
    rows = model._base_manager.order_by("pk").values_list("pk", *names)
    page = list(rows[:500])
    while page:
        yield page
        page = list(rows.filter(pk__gt=page[-1][0])[:500])


def dump(model: type[Model], stream: IO[bytes]) -> None:
    packer = msgpack.Packer(datetime=True, default=str)
    for page in pages(model, *columns(model)):
        stream.write(b"".join(packer.pack(row[1:]) for row in page))


def empty_all() -> None:
    tables = [model._meta.db_table for model in models().values()]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))


def load(model: type[Model], names: Sequence[str], stream: IO[bytes]) -> None:
    """Columns that are newer than the stream get their defaults.

    It inserts rows itself, since `bulk_create` would stamp each `auto_now_add` field afresh.
    """
    fields, quote = columns(model), connection.ops.quote_name
    added = [name for name in fields if name not in names]
    ordered = [fields[name] for name in (*names, *added)]
    listed = ", ".join(quote(str(field.column)) for field in ordered)
    blanks = ", ".join(["%s"] * len(ordered))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({listed}) VALUES ({blanks})"

    def prepared(row: list[Any]) -> list[Any]:
        values = zip(ordered, [*row, *(fields[name].get_default() for name in added)], strict=True)
        return [field.get_db_prep_save(value, connection) for field, value in values]

    with connection.cursor() as cursor:
        for rows in chunks(msgpack.Unpacker(stream, timestamp=3, max_buffer_size=0)):
            cursor.executemany(insert, [prepared(row) for row in rows])
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)

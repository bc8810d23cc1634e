"""Reads and edits users' words. An edit is checked with all the others, and is whole or refused."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import BinaryIO

import platformdirs
from django.db import transaction

from cbir.words.models import Revision, Word
from indexer import sql
from ontology import Ontology
from ontology.entries import TAUGHT, Entry, key_of
from ontology.errors import QueryError
from ontology.extension import check, extend, settle_name

MAX_TURTLE_BYTES = 2_000_000


def shipped() -> Ontology:
    return Ontology.shipped(platformdirs.user_cache_path("cbir"))


def current_ontology() -> Ontology:
    """Costs one small query, unless some process has changed the words since the last call."""
    return _ontology(tuple(sql.rows(f"SELECT stamp FROM {Revision._meta.db_table}")), date.today())


@lru_cache(maxsize=1)
def _ontology(stamp: object, today: date) -> Ontology:
    """The day is part of the key, since a definition may say `last week`."""
    return extend(shipped(), list(own_words().values()))


def own_words() -> dict[str, Entry]:
    """By the key of each name."""
    return {key_of(word.name): word.entry() for word in Word.objects.order_by("name")}


@contextmanager
def _editing() -> Iterator[dict[str, Entry]]:
    with transaction.atomic():
        Revision.renew()
        before = own_words()
        after = dict(before)
        yield after
        changed = [word for key, word in after.items() if before.get(key) != word]
        gone = [word.name for key, word in before.items() if after.get(key) != word]
        check(shipped(), list(before.values()), list(after.values()))
        Word.objects.filter(name__in=gone).delete()
        Word.objects.bulk_create(map(Word.of, changed))


def save(entries: Iterable[Entry]) -> list[str]:
    """Add words, or replace those of the same names, and return their names as kept."""
    with _editing() as words:
        names = [_put(words, settle_name(shipped(), entry, words)) for entry in entries]
        for name, times in Counter(names).most_common(1):
            if times > 1:
                raise QueryError(f"“{name}” is described {times} times. Make them one.")
        return names


def add(entry: Entry) -> str:
    with _editing() as words:
        entry = settle_name(shipped(), entry, words)
        if key_of(entry.name) in words:
            raise QueryError(f"“{entry.name}” is one of this library's words already. Edit it.")
        return _put(words, entry)


def edit(name: str, change: Callable[[Entry], Entry]) -> str:
    """Change what users have said of the concept of this name, which may be nothing yet."""
    with _editing() as words:
        return _put(words, change(words.get(key_of(name), Entry(name))))


def _put(words: dict[str, Entry], entry: Entry) -> str:
    """Only teaching makes a word taught, or ends that: a file holds none of the examples."""
    key = key_of(entry.name)
    taught = [x for x in words.get(key, Entry("")).detectors if x.startswith(TAUGHT)]
    detectors = (x for x in entry.detectors if not x.startswith(TAUGHT))
    if not taught and TAUGHT + entry.name in entry.detectors and not entry.definitions:
        raise QueryError(f"“{entry.name}” was taught by example elsewhere. Teach it here first.")
    words[key] = replace(entry, detectors=(*detectors, *taught))
    return entry.name


def delete(name: str) -> str:
    """Returns the name as it was kept."""
    with _editing() as words:
        word = words.pop(key_of(name), None)
        if word is None:
            raise QueryError(f"“{name}” is not one of this library's own words.")
        if TAUGHT + word.name in word.detectors:
            raise QueryError(f"“{word.name}” was taught by example. Remove it where it was taught.")
    return word.name


def set_taught(name: str, *, taught: bool) -> str:
    """Ground a word in the label `taught:<name>`, or stop. Returns the name as it is kept."""
    with _editing() as words:
        name = settle_name(shipped(), Entry(name, detectors=(TAUGHT,)), words).name
        word = words.pop(key_of(name), Entry(name))
        others = tuple(label for label in word.detectors if label != TAUGHT + name)
        if taught:
            words[key_of(name)] = replace(word, detectors=(*others, TAUGHT + name))
        elif not is_only_taught(word) and (rest := replace(word, detectors=others)) != Entry(name):
            words[key_of(name)] = rest
    return name


def is_only_taught(word: Entry) -> bool:
    """Whether examples are all that ground it, so that it cannot stay without them."""
    grounded = word.definitions or any(not label.startswith(TAUGHT) for label in word.detectors)
    return not grounded and word.name not in shipped().concepts.entries


def import_turtle(file: BinaryIO) -> list[str]:
    from ontology.turtle import read_turtle

    data = file.read(MAX_TURTLE_BYTES + 1)
    if len(data) > MAX_TURTLE_BYTES:
        raise QueryError(f"A Turtle file can have up to {MAX_TURTLE_BYTES:,} bytes.")
    try:
        entries = read_turtle([io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()])
    except UnicodeDecodeError:
        raise QueryError("A Turtle file must be text in UTF-8. Save it again as that.") from None
    if not entries:
        raise QueryError("This file describes no words. Give each one a skos:prefLabel.")
    return save(entries)


def export_turtle() -> str:
    from ontology.turtle import write_turtle

    return write_turtle(own_words().values())

"""Measure the library's answers against topics that someone has judged."""

from __future__ import annotations

import json
from collections.abc import Collection, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from cbir.search.engine import matching_ids, with_examples
from indexer import catalogue
from indexer.models import Photo
from indexer.vision.arrays import Array
from ontology.errors import QueryError

Counts = TypeVar("Counts", float, Array)  # of one query, or of each of many


class BadTopics(Exception):
    pass


@dataclass(frozen=True)
class Topic:
    family: str
    query: str
    example: int | None
    relevant: frozenset[int]
    unjudged: frozenset[int]


@dataclass(frozen=True)
class Measure:
    topic: Topic
    average_precision: float  # with no cut-off
    f1: float  # at the default one
    refusal: str = ""


def read_topics(path: Path) -> list[Topic]:
    """One JSON object a line. Photos are named by file name, or by the end of their path."""
    names = _Names()
    topics = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1):
        try:
            if line.strip():
                topics.append(_topic(json.loads(line), names))
        except json.JSONDecodeError as error:
            raise BadTopics(
                f"Line {number} of {path.name} is not JSON, from column {error.colno}. Each line "
                "must be one whole object, with no comment or trailing comma."
            ) from None
        except ValueError as error:
            raise BadTopics(f"Line {number} of {path.name}: {error}.") from None
    if not topics:
        raise BadTopics(f"{path.name} has no topics.")
    return topics


def measure(topic: Topic) -> Measure:
    query = topic.query
    if topic.example:
        example = Photo.objects.get(id=topic.example)
        query = with_examples(query, [catalogue.original(example).read_bytes()])
    try:
        return Measure(topic, *quality(query, topic.relevant, topic.unjudged))
    except QueryError as error:
        return Measure(topic, 0, 0, error.message)


def quality(query: str, relevant: Set[int], left_out: Collection[int]) -> tuple[float, float]:
    """The average precision of the whole ranking, and the F1 of what passes the default cut-off."""
    wanted = set(relevant).difference(left_out)
    ranked, returned = (
        [photo for photo in matching_ids(query, min_score=least) if photo not in left_out]
        for least in (0, None)
    )
    ranks = [rank for rank, photo in enumerate(ranked, 1) if photo in wanted]
    precision = sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted)
    return precision, f1(len(wanted.intersection(returned)), len(returned), len(wanted))


def f1(right: Counts, returned: Counts, wanted: Counts) -> Counts:
    return 2 * right / (returned + wanted)


class _Names:
    def __init__(self) -> None:
        self.by_name: dict[str, list[tuple[int, str]]] = {}
        for photo, name, path in Photo.objects.values_list("id", "name", "path"):
            self.by_name.setdefault(name, []).append((photo, "/" + path.replace("\\", "/")))

    def id_of(self, name: str) -> int:
        ending = "/" + name.strip().replace("\\", "/")
        named = self.by_name.get(ending.rpartition("/")[2], [])
        found = [photo for photo, path in named if path.endswith(ending)]
        if len(found) > 1:
            raise ValueError(f"{len(found)} photos are called {name!r}; put its folder before it")
        if not found:
            raise ValueError(f"no photo in the library is called {name!r}")
        return found[0]


def _topic(fields: Any, names: _Names) -> Topic:
    match fields:
        case {"relevant": [_, *_] as relevant} if fields.get("query") or fields.get("example"):
            if not isinstance(fields.get("unjudged") or [], list):
                raise ValueError('"unjudged" must be a list of photos')
            family, query, example = (
                str(fields.get(key) or "").strip() for key in ("family", "query", "example")
            )
            judged, unjudged = (
                frozenset(names.id_of(str(name)) for name in listed)
                for listed in (relevant, fields.get("unjudged") or [])
            )
            like = names.id_of(example) if example else None
            return Topic(family or "topics", query, like, judged, unjudged - judged)
    raise ValueError('a topic needs a "query" or an "example", and a list of "relevant" photos')

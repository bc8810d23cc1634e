"""What a search returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from cbir.search.cards import Card
from ontology.tree import Box


@dataclass  # a page has hundreds, and frozen ones take three times as long to make
class Region:
    label: str
    score: float
    box: Box


@dataclass(frozen=True)
class Explanation:
    """One node of the query, and the probability that it gave one photo."""

    description: str
    value: float
    # True where a detector saw it; false where it was inferred by a rule or a likeness.
    seen: bool = False
    children: list[Explanation] = field(default_factory=list)


@dataclass
class Hit:
    photo: Card
    score: float
    provisional: bool
    regions: list[Region]
    explanation: Explanation | None = None


@dataclass(frozen=True)
class Facet:
    """A way to narrow a search: joined to it with `and`, `query` leaves about `count` photos."""

    group: str  # "things", "scenery", "scenes", "years" or "examples"
    query: str
    count: int
    cover: int | None = None  # the id of a photo that shows it well


@dataclass(frozen=True)
class Answer:
    count: int
    reading: str
    parts: list[str]  # the reading's requirements, which `and` joins
    notes: list[str]
    cutoff: float
    hits: list[Hit]
    facets: list[Facet] = field(default_factory=list)


@dataclass(frozen=True)
class Sighting:
    """Something that one photo shows; `word` is a query that finds more of it."""

    word: str
    kind: str  # of evidence label: "object", "stuff", "scene" and so on
    score: float
    boxes: list[Box]

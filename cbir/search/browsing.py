"""What a library, a result or one photo holds, in words that can be searched for."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from cbir.search import publisher
from cbir.search.answers import Facet, Sighting
from cbir.search.index.columns import Rows
from cbir.search.index.scores import likely_counts
from cbir.search.index.snapshot import Index
from cbir.search.likeness import revision
from cbir.search.ranking import DEFAULT_CUTOFF, Matches
from cbir.search.scoring.scorer import Scorer
from cbir.words.store import current_ontology
from indexer import catalogue
from indexer.vision.evidence import kind_of
from ontology import Ontology
from ontology.tree import Block, Concept, Query

GROUPS = {
    "object": "things",
    "imagenet": "things",
    "face": "things",
    "stuff": "scenery",
    "scene": "scenes",
    "setting": "scenes",
}
# These are in most photos, and are seldom what a photo is of.
BACKDROP = {f"stuff:{name}" for name in ("ceiling", "cloth", "floor", "skin", "wall", "wood")}
IN_A_GROUP = 12
NARROWS = 0.95  # a facet must leave less than this share of the results
SIGHTED = 0.25
LARGE, STALE_SECONDS = 50_000, 60
# Each is filled in with the library's commonest thing of the first kind that it has.
EXAMPLES = {
    "{} and no people": ("animal", "vehicle", "food"),
    "exactly 2 {}": ("person", "animal", "vehicle"),
    "red {}": ("vehicle", "food"),
    "{} in the left half": ("animal", "vehicle", "person"),
    "person close to {}": ("animal", "vehicle", "food"),
}
SCENIC_EXAMPLES = "sky above water", "trees, size at least 30%"

Counted: TypeAlias = dict[str, list[tuple[Concept, int]]]


@dataclass
class _Tallies:
    meaning: object = None  # of the words that were counted
    index: Index | None = None
    made: float = field(default_factory=time.monotonic)
    counts: dict[str, int] = field(default_factory=dict)
    overview: list[Facet] | None = None


_kept = _Tallies()


def _tallies(index: Index, ontology: Ontology) -> _Tallies:
    """Indexing publishes every second, which is too often to count a large library again."""
    global _kept
    meaning = ontology, revision()
    recent = index.size > LARGE and time.monotonic() - _kept.made < STALE_SECONDS
    if _kept.meaning != meaning or not (_kept.index is index or recent):
        _kept = _Tallies(meaning, index)
    return _kept


def facets(index: Index, ontology: Ontology, rows: Rows) -> list[Facet]:
    """The commonest words and years that some of these photos have and others have not."""
    found = [
        Facet(group, concept.name, count)
        for group, counted in _commonest(index, ontology, rows).items()
        for concept, count in [x for x in counted if x[1] < NARROWS * len(rows)][:IN_A_GROUP]
    ]
    years = np.bincount(index.fact("month").take(rows) // 12)
    return found + [
        Facet("years", f"taken in {year}", int(years[year]))
        for year in np.flatnonzero(years)[::-1]
        if year and years[year] < len(rows)
    ]


def overview() -> list[Facet]:
    """The library's commonest things and scenes, and example queries that have results in it."""
    index, ontology = publisher.current(), current_ontology()
    tallies = _tallies(index, ontology)
    if tallies.overview is None:
        tallies.overview = list(_overview(index, ontology))
    return tallies.overview


def _overview(index: Index, ontology: Ontology) -> Iterator[Facet]:
    commonest = _commonest(index, ontology, index.rows)
    queries: dict[str, list[Query]] = {
        group: [Block(concept) for concept, _ in counted[:IN_A_GROUP]]
        for group, counted in commonest.items()
    }
    queries["examples"] = list(_examples(ontology, commonest))
    covers: set[int] = set()
    for group, asked in queries.items():
        for query in asked:
            if matches := Matches.of(Scorer(index), query, DEFAULT_CUTOFF):
                best = matches.page("score", 0, 8).photo_ids
                cover = next((photo for photo in best if photo not in covers), best[0])
                covers.add(cover)
                yield Facet(group, ontology.write(query), len(matches), cover)


def _examples(ontology: Ontology, commonest: Counted) -> Iterator[Query]:
    """One query of each kind that only this language can ask."""
    things = [concept for concept, _ in commonest["things"]]
    for template, kinds in EXAMPLES.items():
        members = (concept for kind in kinds for concept in things if _is(ontology, concept, kind))
        if subject := next(members, None):
            yield ontology.read(template.format(subject.name)).tree
    yield from (ontology.read(example).tree for example in SCENIC_EXAMPLES)


def _is(ontology: Ontology, concept: Concept, kind: str) -> bool:
    broader = ontology.concept(kind)
    objects = {label for label in concept.detectors if kind_of(label) == "object"}
    return broader is not None and not objects.isdisjoint(broader.detectors + broader.narrower)


def _commonest(index: Index, ontology: Ontology, rows: Rows) -> Counted:
    photos = likely_counts(index, rows)
    groups: Counted = {group: [] for group in GROUPS.values()}
    listed = set()
    for label, count in sorted(photos.items(), key=lambda item: (-item[1], item[0])):
        group = None if label in BACKDROP else GROUPS.get(kind_of(label))
        if group and (concept := ontology.concept_for(label)) and concept not in listed:
            listed.add(concept)
            groups[group].append((concept, count))
    return groups


def photo_counts(concepts: Iterable[Concept]) -> dict[str, int]:
    """How many results each word would have by itself."""
    index = publisher.current()
    known = _tallies(index, current_ontology()).counts
    counts = {}
    for concept in concepts:
        if concept.name not in known:
            matches = Matches.of(Scorer(index), Block(concept), DEFAULT_CUTOFF)
            known[concept.name] = len(matches)
        counts[concept.name] = known[concept.name]
    return counts


def sightings(photo_id: int) -> list[Sighting]:
    """Everything that was seen in a photo, surest first."""
    ontology = current_ontology()
    seen: dict[str, Sighting] = {}
    for record in catalogue.records([photo_id]):
        found = record.findings
        for label, score in sorted(found.scores.items(), key=lambda item: -item[1]):
            concept = ontology.concept_for(label) if kind_of(label) in GROUPS else None
            if concept and score >= SIGHTED:
                regions = found.regions[[i for i, x in enumerate(found.labels) if x == label]]
                beliefs = regions["probability"]
                shown = regions[beliefs >= min(DEFAULT_CUTOFF, beliefs.max(initial=0))]
                boxes = [tuple(box) for box in shown["box"].astype(float).round(4).tolist()]
                sighting = Sighting(concept.name, kind_of(label), round(score, 4), boxes)
                seen.setdefault(concept.name, sighting)
    return list(seen.values())

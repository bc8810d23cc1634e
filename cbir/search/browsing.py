"""What a library, a result or one photo holds, in words that can be searched for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from cbir.search import publisher
from cbir.search.answers import Facet, Sighting
from cbir.search.index.columns import Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness import revision
from cbir.search.ranking import DEFAULT_CUTOFF, Matches
from cbir.search.scoring import metadata
from cbir.search.scoring.scorer import Scorer
from cbir.words import current_ontology
from indexer import catalogue
from indexer.vision.evidence import kind_of
from ontology import Ontology, tree
from ontology.tree import And, Block, Concept, Not, Query, Related, Relation

GROUPS = {
    "object": "things",
    "imagenet": "things",
    "face": "things",
    "stuff": "things",
    "scene": "scenes",
    "setting": "scenes",
}
IN_A_GROUP = 12
SIGHTED = 0.25


def facets(index: Index, ontology: Ontology, rows: Rows) -> list[Facet]:
    """The commonest words and years that some of these photos have and others have not."""
    found = [
        Facet(group, concept.name, count)
        for group, counted in _commonest(index, ontology, rows).items()
        for concept, count in [each for each in counted if each[1] < len(rows)][:IN_A_GROUP]
    ]
    times = metadata.taken(index).take(rows)
    years, counts = np.unique(times[~np.isnat(times)].astype("datetime64[Y]"), return_counts=True)
    return found + [
        Facet("years", f"taken in {year}", int(count))
        for year, count in zip(years[::-1], counts[::-1], strict=True)
        if count < len(rows)
    ]


def overview() -> list[Facet]:
    """The library's commonest things and scenes, and example queries that have results in it."""
    index, ontology = publisher.current(), current_ontology()
    if (key := ("overview", ontology, revision())) not in index.cache:
        index.cache[key] = list(_overview(index, ontology))
    found: list[Facet] = index.cache[key]
    return found


def _overview(index: Index, ontology: Ontology) -> Iterator[Facet]:
    commonest = _commonest(index, ontology, index.rows)
    queries: dict[str, list[Query]] = {
        group: [Block(concept) for concept, _ in counted[:IN_A_GROUP]]
        for group, counted in commonest.items()
    }
    queries["examples"] = list(_examples([concept for concept, _ in commonest["things"]]))
    covers: set[int] = set()
    for group, asked in queries.items():
        for query in asked:
            if matches := Matches.of(Scorer(index), query, DEFAULT_CUTOFF):
                best = matches.page("score", 0, 8).photo_ids
                cover = next((photo for photo in best if photo not in covers), best[0])
                covers.add(cover)
                yield Facet(group, ontology.write(query), len(matches), cover)


def _examples(commonest: list[Concept]) -> Iterator[Query]:
    """One query of each kind that only this language can ask."""
    things = [c for c in commonest if any(kind_of(x) == "object" for x in c.detectors)]
    stuff = [c for c in commonest if any(kind_of(x) == "stuff" for x in c.detectors)]
    if things:
        first, second, third, fourth = (things[i % len(things)] for i in range(4))
        yield tree.Count(Block(second), 2, 2)
        yield Block(third, tree.Place((0, 0, 0.5, 1)))
        yield Block(second, tree.Trait("red"))
        if fourth != first:
            yield And((Block(fourth), Not(Block(first))))
    if stuff:
        yield Block(stuff[0], tree.Size(0.3))
    if len(stuff) > 1:
        yield Block(stuff[0], Related((Relation.ABOVE,), Block(stuff[1])))


def _commonest(
    index: Index, ontology: Ontology, rows: Rows
) -> dict[str, list[tuple[Concept, int]]]:
    chosen = np.zeros(index.size, bool)
    chosen[rows] = True
    photos: Counter[str] = Counter()
    for segment, part in index:
        owners, labels = segment.likely
        counts = np.bincount(labels[chosen[part].take(owners)])
        photos.update({segment.labels[i]: int(counts[i]) for i in np.flatnonzero(counts)})
    groups: dict[str, list[tuple[Concept, int]]] = {group: [] for group in GROUPS.values()}
    listed = set()
    for label, count in sorted(photos.items(), key=lambda item: (-item[1], item[0])):
        group = GROUPS.get(kind_of(label))
        if group and (concept := ontology.concept_for(label)) and concept not in listed:
            listed.add(concept)
            groups[group].append((concept, count))
    return groups


def photo_counts(concepts: Iterable[Concept]) -> dict[str, int]:
    """How many results each word would have by itself."""
    index = publisher.current()
    known: dict[str, int] = index.cache.setdefault(("counts", current_ontology(), revision()), {})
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

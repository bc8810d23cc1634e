"""Concepts and completions as a person sees them, with the number of photos that each finds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from cbir import search
from cbir.words import store
from ontology import Ontology
from ontology.entries import TAUGHT, Entry, Label, key_of
from ontology.kinds import goes_by_meaning
from ontology.tree import Concept


@dataclass(frozen=True)
class Description:
    name: str
    label: str
    synonyms: list[Label]
    own_synonyms: list[Label]
    parents: list[str]
    children: list[str]
    detectors: list[str]
    definition: str
    reading: str
    notes: list[str]
    synsets: list[str]
    comment: str
    own: bool
    shipped: bool
    taught: bool
    count: int | None


@dataclass(frozen=True)
class Offer:
    text: str
    start: int
    kind: str
    count: int | None


def _counts(concepts: Iterable[Concept]) -> dict[str, int]:
    """Counting a phrase would load the text model, which is too slow while someone types."""
    return search.photo_counts(concept for concept in concepts if not goes_by_meaning(concept))


def completions(text: str, lang: str, limit: int) -> list[Offer]:
    """Words that the library has photos of come before those that it lacks."""
    found = list(islice(store.current_ontology().complete(text, lang), 2 * limit))
    counts = _counts(each.concept for each in found if each.concept)
    offers = [
        Offer(x.text, x.start, x.kind, counts.get(x.concept.name) if x.concept else None)
        for x in found
    ]
    return sorted(offers, key=lambda offer: offer.count == 0)[:limit]


def find(ontology: Ontology, q: str = "", parent: str = "", own: bool = False) -> list[str]:
    """The names of the concepts that pass every filter given; with none, the top ones."""
    concepts, key = ontology.concepts, key_of(q)
    names = set(concepts.children.get(parent, ()) if parent else concepts.entries)
    if own:
        names &= {word.name for word in store.own_words().values()}
    if not key:
        listed = (name for name in names if own or parent or not concepts.entries[name].parents)
        return sorted(
            listed, key=lambda name: (name not in concepts.lexicon.everyday, name.lower())
        )
    ranks: dict[str, tuple[bool, bool, int]] = {}
    for table in concepts.lexicon.tables.values():
        for label in (label for label in table if key in label):
            for name in {sense.name for sense in table[label]} & names:
                rank = label != key, not label.startswith(key), len(label)
                ranks[name] = min(rank, ranks.get(name, rank))
    return sorted(ranks, key=lambda name: (ranks[name], name))


def describe(ontology: Ontology, names: list[str], lang: str) -> list[Description]:
    concepts, own_words = ontology.concepts, store.own_words()
    counts = _counts(map(concepts.compile, names))

    def description(entry: Entry) -> Description:
        own = own_words.get(key_of(entry.name))
        definition = entry.definition
        reading = ontology.read(definition) if definition else None
        return Description(
            name=entry.name,
            label=entry.label(lang),
            synonyms=[label for label in entry.labels if label.text != entry.name],
            own_synonyms=list(own.labels) if own else [],
            parents=list(entry.parents),
            children=sorted(concepts.children.get(entry.name, ()), key=str.lower),
            detectors=list(entry.detectors),
            definition=definition,
            reading=ontology.write(reading.tree) if reading else "",
            notes=reading.notes if reading else [],
            synsets=list(entry.synsets),
            comment=entry.comment,
            own=own is not None,
            shipped=entry.name in store.shipped().concepts.entries,
            taught=TAUGHT + entry.name in entry.detectors,
            count=counts.get(entry.name),
        )

    return [description(concepts.entries[name]) for name in names]

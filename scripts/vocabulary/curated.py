"""What the curated files and the detectors already cover, in WordNet's terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from indexer.vision.labels import IMAGENET
from ontology.entries import ENGLISH, NOUN, TOPIC, Entry, key_of
from scripts.vocabulary.wordnet import WordNet

CLASSES = {label.partition(":")[2] for label in IMAGENET}
FAMILIES = {"animal", "vehicle", "furniture"}  # broad enough to stand in for any of their kinds


class Curated:
    def __init__(self, entries: list[Entry], wordnet: WordNet) -> None:
        entries = [entry for entry in entries if entry.role != TOPIC]  # WordNet's words come first
        self.names = _names(entries)
        # Concepts with a place of their own in the hierarchy, which take no parent from WordNet.
        self.placed = {entry.name for entry in entries if entry.parents or entry.top}
        self.english = _english_keys(entries)
        self.keywords = _english_keys(entry for entry in entries if entry.role != NOUN)
        self.foreign = {key_of(x.text) for e in entries for x in e.labels if x.lang != ENGLISH}
        self.detected = CLASSES | {x for entry in entries if entry.detectors for x in entry.synsets}
        self.detected_kinds = Counter(x for kind in self.detected for x in wordnet.ancestors(kind))
        self.general = _names(filter(_finds_any_kind, entries))


def _names(entries: Iterable[Entry]) -> dict[str, str]:
    return {synset: entry.name for entry in entries for synset in entry.synsets}


def _english_keys(entries: Iterable[Entry]) -> set[str]:
    return {
        key_of(text)
        for entry in entries
        for text in (entry.name, *(x.text for x in entry.labels if x.lang == ENGLISH))
    }


def _finds_any_kind(entry: Entry) -> bool:
    """The detector of birds finds a gull too, though there is no class for gulls."""
    broad = any(label.startswith(("object:", "stuff:")) for label in entry.detectors)
    return broad or entry.name in FAMILIES

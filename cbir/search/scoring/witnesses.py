"""Which of the detectors that ground a concept to believe, and how their scores combine."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from cbir.search.index.columns import Floats
from cbir.search.index.snapshot import Index
from cbir.search.likeness import Likeness
from indexer.vision.evidence import kind_of
from ontology.tree import Concept

# Detectors of these kinds find every instance; the classifier points at one thing a photo.
THOROUGH = ("object", "face", "stuff")
CLASSIFIER = "imagenet"
TAUGHT = "taught"
# The classes of these kinds exclude each other, so their probabilities add up.
EXCLUSIVE = (CLASSIFIER, "scene")


@dataclass(frozen=True)
class Witnesses:
    by_kind: dict[str, list[str]]

    def of(self, *kinds: str) -> list[str]:
        return [label for kind in kinds for label in self.by_kind.get(kind, ())]

    def located(self, distinct: bool) -> list[str]:
        """The labels that have regions. If `distinct`, one dog must not be there twice over."""
        thorough = self.of(*THOROUGH)
        return thorough if distinct and thorough else thorough + self.of(CLASSIFIER)

    @property
    def countable(self) -> bool:
        return bool(self.of("object", "face"))


def witnesses(concept: Concept) -> Witnesses:
    return _witnesses(concept.detectors, concept.narrower)


@lru_cache(maxsize=4096)
def _witnesses(own: tuple[str, ...], narrower: tuple[str, ...]) -> Witnesses:
    labels = own + narrower
    # A detector made for the very concept is better than a guess at which kind of it this is.
    if any(kind_of(label) in (*THOROUGH, "setting") for label in own):
        labels = tuple(label for label in labels if kind_of(label) not in EXCLUSIVE)
    by_kind = defaultdict(list)
    for label in dict.fromkeys(labels):
        by_kind[kind_of(label)].append(label)
    return Witnesses(dict(by_kind))


def testimony(index: Index, likeness: Likeness, concept: Concept) -> Floats:
    """For each row, the probability that the concept's most confident kind of detector gives."""
    said = [
        index.scores(labels, np.add).clip(max=1)
        if kind in EXCLUSIVE and len(labels) > 1
        else index.scores(labels)
        for kind, labels in witnesses(concept).by_kind.items()
        if kind != TAUGHT
    ]
    said += map(likeness.taught, witnesses(concept).of(TAUGHT))
    return reduce(np.maximum, said) if said else np.zeros(index.size, np.float32)

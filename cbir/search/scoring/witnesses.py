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
    dedicated: bool  # a detector was made for the very concept

    def of(self, *kinds: str) -> list[str]:
        return [label for kind in kinds for label in self.by_kind.get(kind, ())]

    def located(self, distinct: bool) -> list[str]:
        """The labels that have regions. If `distinct`, one dog must not be there twice over.

        The classifier's boxes are loose, so they only stand in where there may be no others.
        """
        thorough = self.of(*THOROUGH)
        enough = thorough and (distinct or self.dedicated)
        return thorough if enough else thorough + self.of(CLASSIFIER)

    @property
    def countable(self) -> bool:
        return bool(self.of("object", "face"))


def witnesses(concept: Concept) -> Witnesses:
    return _witnesses(concept.detectors, concept.narrower)


@lru_cache(maxsize=4096)
def _witnesses(own: tuple[str, ...], narrower: tuple[str, ...]) -> Witnesses:
    labels = own + narrower
    if dedicated := any(kind_of(label) in (*THOROUGH, "setting") for label in own):
        # That is better than a guess from the kind of scene.
        labels = tuple(label for label in labels if kind_of(label) != "scene")
    by_kind = defaultdict(list)
    for label in dict.fromkeys(labels):
        by_kind[kind_of(label)].append(label)
    return Witnesses(dict(by_kind), dedicated)


def testimony(index: Index, likeness: Likeness, concept: Concept) -> Floats:
    """For each row, the probability that the concept's most confident kind of detector gives."""
    found = witnesses(concept)
    others = [kind for kind in found.by_kind if kind not in (*EXCLUSIVE, TAUGHT)]
    # Against a dedicated detector, the classifier prevails only where it is sure.
    scores = index.scores(found.of(*others), found.of(*EXCLUSIVE), 2 if found.dedicated else 1)
    return reduce(np.maximum, map(likeness.taught, found.of(TAUGHT)), scores)

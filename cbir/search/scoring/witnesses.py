"""Which of the detectors that ground a concept to believe, and how their scores combine."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cbir.search.index.columns import Fixed, to_fixed
from cbir.search.index.scores import raise_to_sums, strongest
from cbir.search.index.snapshot import Index
from cbir.search.likeness import Likeness
from indexer.vision.evidence import EXCLUSIVE, kind_of
from ontology.tree import Concept

# Detectors of these kinds find every instance; the classifier points at one thing a photo.
THOROUGH = ("object", "face", "stuff")
CLASSIFIER, SCENE, TAUGHT = "imagenet", "scene", "taught"
# The classifier is not calibrated. Beside a detector that is, it counts for this much when sure.
SECOND_OPINION = 0.75
MURMUR = 0.03  # a class that scores less adds nothing to a second opinion


@dataclass(frozen=True)
class Witnesses:
    by_kind: dict[str, list[str]]
    own: frozenset[str]  # the kinds of detector that were made for the very concept

    def of(self, *kinds: str) -> list[str]:
        return [label for kind in kinds for label in self.by_kind.get(kind, ())]

    @property
    def located(self) -> bool:
        return bool(self.of(*THOROUGH, CLASSIFIER))

    @property
    def countable(self) -> bool:
        return bool(self.of("object", "face"))


def witnesses(concept: Concept) -> Witnesses:
    return _witnesses(concept.detectors, concept.narrower)


@lru_cache(maxsize=4096)
def _witnesses(detectors: tuple[str, ...], narrower: tuple[str, ...]) -> Witnesses:
    own = frozenset(map(kind_of, detectors))
    by_kind = defaultdict(list)
    for label in dict.fromkeys(detectors + narrower):
        by_kind[kind_of(label)].append(label)
    if own.intersection((*THOROUGH, "setting")):
        by_kind.pop(SCENE, None)  # the kind of place is a worse guide than the thing itself
    return Witnesses(dict(by_kind), own)


def testimony(index: Index, likeness: Likeness, concept: Concept) -> Fixed:
    """For each row, the probability that the concept's most confident kind of detector gives."""
    found = witnesses(concept)
    column = strongest(index, found.of(*found.by_kind.keys() - {*EXCLUSIVE, TAUGHT}))
    for kind in found.by_kind.keys() & EXCLUSIVE:
        if kind == CLASSIFIER and found.own.intersection((*THOROUGH, SCENE)):
            raise_to_sums(column, index, found.of(kind), MURMUR, SECOND_OPINION, squared=True)
        else:
            raise_to_sums(column, index, found.of(kind))
    for label in found.of(TAUGHT):
        np.maximum(column, to_fixed(likeness.taught(label)), out=column)
    return column

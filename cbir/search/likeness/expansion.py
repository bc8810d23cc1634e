"""Query expansion: one example says little of its kind, so its nearest neighbours join in."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cbir.search.index.columns import Floats
from cbir.search.index.snapshot import Index
from cbir.search.likeness import judges, learning, scanning
from cbir.search.likeness.judges import Probe
from cbir.search.likeness.tables import vectors_at
from indexer.vision.arrays import sigmoid, unit

NEIGHBOURS = 5
ROUNDS = 3
KINDRED = 0.35  # the least cosine of a neighbour
STRANGERS = 80  # the nearest photos short of that, which show what is beside the point
CONTRAST = 0.7
POOL = 200  # the nearest photos, from which neighbours are drawn


@dataclass(frozen=True, eq=False)
class Expanded(Probe):
    """Whatever the neighbours say, the example itself and its look-alikes come first."""

    original: Probe

    def __call__(self, vectors: Floats) -> Floats:
        return np.maximum(super().__call__(vectors), self.original(vectors))


def probe(example: Floats, index: Index) -> Probe:
    plain = judges.by_cosine(example)
    # In a larger library this would double the time of a search.
    if index.size > scanning.EXACT_UP_TO:
        return plain
    scores = scanning.exactly(index, plain, index.rows)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    if not len(order):
        return plain
    kindred = np.count_nonzero(scores >= sigmoid(plain(KINDRED * unit(example))))
    chosen = np.union1d(order[:POOL], order[kindred:][:STRANGERS])
    pool = vectors_at(index, plain.space, index.rows.take(chosen))
    wide = judges.by_cosine(expanded(unit(example), pool), judges.EXPANDED)
    original = judges.by_cosine(example, judges.LOOK_ALIKE)
    return Expanded(wide.space, wide.weights, wide.bias, original)


def expanded(example: Floats, others: Floats) -> Floats:
    """The example plus its neighbours, less what it shares with strangers. A burst counts once."""
    everything = np.vstack([example, others])
    others = everything[learning.novel(everything @ everything.T > learning.SAME)][1:]
    strangers = others[others @ example < KINDRED]
    common = strangers[np.argsort(strangers @ -example)[:STRANGERS]].sum(axis=0) / STRANGERS
    target = example
    for _ in range(ROUNDS):
        cosines = others @ target
        nearest = np.argsort(-cosines)[: min(NEIGHBOURS, np.count_nonzero(cosines >= KINDRED))]
        target = unit(unit(example + cosines[nearest] @ others[nearest]) - CONTRAST * common)
    return target

"""Query expansion: an example says little of its kind, so its nearest neighbours join in."""

from __future__ import annotations

import math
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
REMOTE = 0.15  # under this cosine with the query, no neighbours could make a photo match
POOL = 200  # the nearest photos, from which neighbours are drawn


@dataclass(frozen=True, eq=False)
class Expanded(Probe):
    """Judges each photo together with its own neighbours in the pool."""

    originals: list[Probe]  # whatever the neighbours say, examples and their look-alikes lead
    pool: Floats

    def __call__(self, vectors: Floats) -> Floats:
        products = vectors @ self.weights
        near = np.flatnonzero(products >= REMOTE * np.linalg.norm(self.weights))
        products[near] = smoothed(vectors[near], self.pool) @ self.weights
        return np.max([self.odds(products), *(own(vectors) for own in self.originals)], axis=0)


def probe(wanted: list[Floats], weights: Floats, unwanted: list[Floats], index: Index) -> Probe:
    """Photos that are more like one of `unwanted` than like the blend have no say."""
    example = unit(weights @ np.array(wanted))
    # In a larger library this would double the time of a search.
    if index.size > scanning.EXACT_UP_TO:
        return judges.by_cosine(example)
    pool = _pool(example, index)
    for vector in unwanted:
        pool = pool[(pool @ vector < pool @ example) | (pool @ vector < KINDRED)]
    wide = judges.by_cosine(expanded(example, pool), judges.EXPANDED)
    even, doubt = judges.LOOK_ALIKE
    originals = [
        judges.by_cosine(vector, (even - doubt * math.log(share), doubt))
        for vector, share in zip(wanted, weights / weights.max(), strict=True)
    ]
    return Expanded(wide.space, wide.weights, wide.bias, originals, pool)


def _pool(example: Floats, index: Index) -> Floats:
    """The vectors of the example's nearest photos and nearest strangers. A burst counts once."""
    plain = judges.by_cosine(example)
    scores = scanning.exactly(index, plain, index.rows)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    if not len(order):
        return np.zeros((0, len(example)), np.float32)
    kindred = np.count_nonzero(scores >= sigmoid(plain(KINDRED * example)))
    chosen = np.union1d(order[:POOL], order[kindred:][:STRANGERS])
    pool = vectors_at(index, plain.space, index.rows.take(chosen))
    return pool[learning.novel(pool @ pool.T > learning.SAME)]


def expanded(example: Floats, pool: Floats) -> Floats:
    """The example plus its neighbours, less what it shares with strangers."""
    others = pool[pool @ example <= learning.SAME]
    strangers = others[others @ example < KINDRED]
    common = strangers[np.argsort(strangers @ -example)[:STRANGERS]].sum(axis=0) / STRANGERS
    target = example
    for _ in range(ROUNDS):
        (pull,) = _pull((others @ target)[None], others)
        target = unit(unit(example + pull) - CONTRAST * common)
    return target


def smoothed(vectors: Floats, pool: Floats) -> Floats:
    """Each vector plus its neighbours, of which it is not one itself."""
    cosines = vectors @ pool.T
    return unit(vectors + _pull(np.where(cosines > learning.SAME, 0, cosines), pool))


def _pull(cosines: Floats, pool: Floats) -> Floats:
    """For each row of cosines with the pool, the sum of its neighbours, weighted by those."""
    least = np.sort(cosines)[:, -NEIGHBOURS:].min(axis=1, keepdims=True, initial=1)
    return np.where(cosines >= np.maximum(least, KINDRED), cosines, 0) @ pool

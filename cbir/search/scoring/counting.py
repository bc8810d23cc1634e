"""How many of a photo's doubtful regions are real, and how much of it they cover."""

from __future__ import annotations

import numpy as np

from cbir.search.index.columns import Floats
from cbir.search.scoring import soft
from cbir.search.scoring.regions import Regions

MUCH, LITTLE = 0.3, 0.1  # shares of the photo
MANY = 5  # things, however small


def number_within(
    regions: Regions, low: int, high: int | None, shown: Floats | None = None
) -> Floats:
    """For each photo, the probability that from `low` to `high` of its regions are real.

    If the best region is not real then none is, since a detector's doubts go together. Given
    that it is, the others are taken to be independent: a Poisson binomial. As far as a photo
    is `shown` to have the thing, as by teaching, but has no region for it, it has one.
    """
    best = regions.best()
    given_best = regions.belief / np.maximum(best, np.float32(1e-6)).take(regions.slots)
    chances = _fewer_than(regions, given_best, low if high is None else high + 1)
    within = 1 - chances.sum(axis=0) if high is None else chances[low:].sum(axis=0)
    unplaced = 0 if shown is None else (shown - best).clip(min=0)
    one = low <= 1 and high != 0
    return (best * within + unplaced * one + (1 - best - unplaced) * (low == 0)).clip(0, 1)


def _fewer_than(regions: Regions, chances: Floats, limit: int) -> Floats:
    """Row k holds each photo's probability of exactly k, for every possible k below `limit`."""
    lengths = np.bincount(regions.slots, minlength=len(regions.rows))
    # With the fullest photos first, those that have an nth region are always a prefix.
    order = np.argsort(~lengths.astype(np.uint16), kind="stable")
    starts = (np.cumsum(lengths) - lengths).take(order)
    having = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
    table = np.zeros((min(limit, len(having) + 1), len(lengths)), np.float32)
    table[:1] = 1
    for nth, photos in enumerate(having.tolist()):
        moved = table[:, :photos] * chances.take(starts[:photos] + nth)
        table[:, :photos] -= moved
        table[1:, :photos] += moved[:-1]
    positions = np.empty_like(order)
    positions[order] = np.arange(len(order))
    return table.take(positions, axis=1)


def amount(regions: Regions, degree: str, countable: bool) -> Floats:
    best = regions.best()
    given_best = regions.belief / np.maximum(best, np.float32(1e-6)).take(regions.slots)
    covered = regions.total(given_best * regions.fraction("area")).clip(max=1)
    if degree == "most":
        return best * np.sqrt(covered)
    if degree == "little":
        return best * soft.share_within(covered, 0, LITTLE, 0.25)
    much = best * soft.share_within(covered, MUCH, 1, 0.15)
    return np.maximum(much, number_within(regions, MANY, None)) if countable else much

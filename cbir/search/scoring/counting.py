"""How many of a photo's doubtful regions are real, and how much of it they cover."""

from __future__ import annotations

import numpy as np

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.loops import loop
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
    if high is None:
        within = 1 - _chance_of(regions.slots, regions.belief, best, 0, low)
    else:
        within = _chance_of(regions.slots, regions.belief, best, low, high + 1)
    unplaced = 0 if shown is None else (shown - best).clip(min=0)
    one = low <= 1 and high != 0
    return (best * within + unplaced * one + (1 - best - unplaced) * (low == 0)).clip(0, 1)


@loop
def _chance_of(slots: Rows, belief: Floats, best: Floats, first: int, limit: int) -> Floats:
    """Each photo's probability of a number from `first` to under `limit`, given its best."""
    chances = np.zeros(len(best), np.float32)
    exactly = np.empty(min(limit, len(slots)) + 1, np.float32)
    at = 0
    while at < len(slots) and limit:
        slot, most = slots[at], 0
        exactly[0], scale = 1, np.float32(1) / max(best[slot], np.float32(1e-6))
        while at < len(slots) and slots[at] == slot:
            if most + 1 < limit:
                most += 1
                exactly[most] = 0
            real = belief[at] * scale
            for number in range(most, 0, -1):
                exactly[number] += real * (exactly[number - 1] - exactly[number])
            exactly[0] -= real * exactly[0]
            at += 1
        for number in range(first, most + 1):
            chances[slot] += exactly[number]
    return chances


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

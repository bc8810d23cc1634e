"""A judge's verdict on the photos of an index.

In a large library, FAISS estimates it from codes for every photo that may reach the floor, and the
best of those are judged again from their vectors.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.loops import loop
from cbir.search.index.picking import leaders
from cbir.search.index.snapshot import Index
from cbir.search.likeness.cores import shared_out
from cbir.search.likeness.judges import REGIONS, Judge, Probe
from cbir.search.likeness.tables import Judged, tables, tables_of
from indexer.vision.arrays import sigmoid

EXACT_UP_TO = 50_000  # vectors in a library
RESCORED = 2048  # photos
RESCORED_BY_REGION = 1024  # fewer, since each has some twenty regions
FAINT = 0.05  # a probability that is too low to count for or against a photo


class Scan(NamedTuple):
    scores: Floats  # 0 for a photo that was left out, or has no vector
    exact: bool


def is_exact(index: Index, judge: Judge, photos: int) -> bool:
    """Whether judging so many photos exactly takes no longer than estimating would."""
    vectors = (len(each.owners) for each in tables(index, judge.space))
    return photos <= _room(judge) or sum(vectors) <= EXACT_UP_TO


def estimated(index: Index, judge: Judge, floor: float) -> Judged:
    """Every photo that may reach the floor."""
    least = log_odds(floor)
    jobs = [each.estimating(judge, least) for each in tables(index, judge.space)]
    return _joined(zip(index.starts, shared_out(jobs), strict=False))


def scan(
    index: Index,
    judge: Judge,
    rows: Rows,
    floor: float = 0,
    prior: Floats | None = None,
    estimates: Judged | None = None,
) -> Scan:
    """The probability for each of `rows`, which are in rising order; any lower one under `floor`.

    `prior` is what the caller will multiply them by, which decides who is worth judging exactly.
    `estimates` are those for this judge and floor, if they have been made already.
    """
    if is_exact(index, judge, len(rows)):
        return Scan(exactly(index, judge, rows), True)
    slots, odds = _among(index, rows, estimates or estimated(index, judge, floor))
    scores = np.zeros(len(rows), np.float32)
    scores[slots] = chances = sigmoid(odds)
    if len(slots) > (room := _room(judge)):
        promise = chances if prior is None else chances * prior.take(slots)
        slots = slots.take(np.sort(np.argpartition(promise, -room)[-room:]))
    scores[slots] = exactly(index, judge, rows.take(slots))
    return Scan(scores, False)


def scan_all(index: Index, probes: Iterable[Probe]) -> Scan:
    """Every row's best under any of the probes. In a large library, the faint are left out."""
    scans = [scan(index, probe, np.arange(index.size), FAINT) for probe in probes]
    columns = [each.scores for each in scans] or [np.zeros(index.size, np.float32)]
    return Scan(reduce(np.maximum, columns), all(each.exact for each in scans))


def exactly(index: Index, judge: Judge, rows: Rows) -> Floats:
    found = _joined(
        (index.starts[i], within.judged(judge, own))
        for i, within, own in tables_of(index, judge.space, rows)
    )
    if len(found.rows) == len(rows):
        return sigmoid(found.odds)
    scores = np.zeros(len(rows), np.float32)
    scores[rows.searchsorted(found.rows)] = sigmoid(found.odds)
    return scores


def best_regions(index: Index, probe: Probe, rows: Rows) -> Iterator[tuple[int, int, float]]:
    """For each of `rows` that has regions: the row, its best region's id, and its probability."""
    for i, regions, own in tables_of(index, REGIONS, rows):
        items = regions.items_of(own)
        owners, odds = regions.owners.take(items).astype(np.intp), regions.odds(probe, items)
        best = leaders(odds, owners)
        yield from zip(
            (owners[best] + index.starts[i]).tolist(),
            (regions.regions[items[best]] + index.region_starts[i]).tolist(),
            sigmoid(odds[best]).tolist(),
            strict=True,
        )


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-12), 1 - 1e-6)
    return math.log(probability / (1 - probability))


def _room(judge: Judge) -> int:
    return RESCORED_BY_REGION if judge.space == REGIONS else RESCORED


def _joined(parts: Iterable[tuple[int, Judged]]) -> Judged:
    """Segments' verdicts, each given with the segment's first row, as those of the index."""
    rows, odds = [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
    for start, part in parts:
        rows.append(part.rows + start)
        odds.append(part.odds)
    return Judged(np.concatenate(rows), np.concatenate(odds))


def _among(index: Index, rows: Rows, found: Judged) -> tuple[Rows, Floats]:
    """The position in `rows`, and the odds, of each photo that was found and is one of them."""
    if len(rows) == index.size:
        return found
    slots, kept = _in_both(rows, found.rows)
    return slots, found.odds.take(kept)


@loop
def _in_both(a: Rows, b: Rows) -> tuple[Rows, Rows]:
    """Where two rising arrays hold the same values."""
    in_a, in_b = np.empty(len(b), np.intp), np.empty(len(b), np.intp)
    i = j = kept = 0
    while i < len(a) and j < len(b):
        in_a[kept], in_b[kept], x, y = i, j, a[i], b[j]
        i, j, kept = i + int(x <= y), j + int(y <= x), kept + int(x == y)
    return in_a[:kept], in_b[:kept]

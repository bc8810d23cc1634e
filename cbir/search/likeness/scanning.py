"""Dot products of a probe with a segment's vectors: all of them, or a shortlist that FAISS finds.

In a large library each segment's best are scored exactly. Those further down that may reach the
floor keep FAISS's estimate, and the rest are left out.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from cbir.search.index import vectors
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.segment import Segment
from cbir.search.index.snapshot import Index
from cbir.search.likeness.judges import REGIONS, Judge, Probe
from indexer.vision.arrays import logit

EXACT_UP_TO = 50_000  # photos in a library
SCORED_EXACTLY = 192  # at least, in each segment
FIRST_DEPTH = 1024
PAGE = 20
FAINT = 0.1  # in a large library, a lower probability is sought only among a segment's best
NEVER = -30.0  # the log odds of a photo that was left out, or has no vector
BATCH = 512  # vectors that are widened at once, so that they stay in the processor's cache


class Scan(NamedTuple):
    odds: Floats  # log odds, here and throughout
    exact: bool


class Found(NamedTuple):
    rows: NDArray[np.uint16]  # of a segment; a photo is there once for each region
    odds: Floats
    exact: bool


class Table:
    """A segment's vectors of one space, or those of its regions."""

    def __init__(self, segment: Segment, space: str) -> None:
        self._columns, self._space = segment.columns, space
        self._name = "region" if space == REGIONS else f"vector.{space}"
        self.owners = self._columns.get(f"{self._name}.row", np.zeros(0, np.uint16))
        if space == REGIONS:
            self.regions = vectors.matchable(self._columns)
            self.owners = self.owners.take(self.regions)
        self._one_each = space != REGIONS and len(self.owners) == segment.size
        self._photos = segment.size
        self.indexed = f"{self._name}.faiss" in self._columns

    @cached_property
    def _shortlister(self) -> Any:
        import faiss

        return faiss.deserialize_index(self._columns[f"{self._name}.faiss"])

    def items_of(self, rows: Rows) -> Rows:
        if self._one_each:
            return rows
        wanted = np.zeros(self._photos, bool)
        wanted[rows] = True
        return np.flatnonzero(wanted.take(self.owners))

    def vectors(self, items: Rows) -> Floats:
        if self._space == REGIONS:
            return vectors.stored(self._columns, self.regions.take(items))
        return vectors.widened(self._columns[self._name].take(items, 0))

    def judged(self, items: Rows, judge: Judge) -> Floats:
        batch = 16 * BATCH if self._space == REGIONS else BATCH
        parts = [judge(self.vectors(items[i : i + batch])) for i in range(0, len(items), batch)]
        return np.concatenate([np.zeros(0, np.float32), *parts])

    def search(self, probe: Probe, items: Rows, least: float) -> Found:
        """The best of `items`, down to log odds of `least` at least."""
        found, odds = self._estimates(probe, items, FIRST_DEPTH)
        best = self.judged(found[:SCORED_EXACTLY], probe)
        # Codes make strong matches look weaker. The ones just checked show by how much.
        errors = (best - odds[:SCORED_EXACTLY])[SCORED_EXACTLY // 2 :]
        shift, doubt = errors.mean(), errors.std()
        # Among many near copies, the codes cannot tell which belong on the first page.
        contender = max(odds[PAGE] + shift, 0) - 4 * doubt
        while len(found) < len(items) and odds[-1] + shift >= min(least, contender):
            found, odds = self._estimates(probe, items, 4 * len(found))
        odds += shift
        checked = max(SCORED_EXACTLY, int(np.count_nonzero(odds >= contender)))
        if checked > SCORED_EXACTLY or len(found) > FIRST_DEPTH:
            best = self.judged(found[:checked], probe)
        odds[:checked] = best
        return Found(self.owners.take(found), odds, False)

    def _estimates(self, probe: Probe, items: Rows, depth: int) -> tuple[Rows, Floats]:
        import faiss

        options = None
        if len(items) < len(self.owners):
            wanted = np.zeros(len(self.owners), bool)
            wanted[items] = True
            bitmap = np.packbits(wanted, bitorder="little")
            options = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))
        depth = min(depth, len(items))
        (products,), (found,) = self._shortlister.search(probe.weights[None], depth, params=options)
        return found, products + np.float32(probe.bias)


_tables: WeakKeyDictionary[Segment, dict[str, Table]] = WeakKeyDictionary()
_opening = threading.Lock()
_remembered: LRUCache[object, Found] = LRUCache(
    128 * 2**20, getsizeof=lambda found: 1024 + found.rows.nbytes + found.odds.nbytes
)


def table(segment: Segment, space: str) -> Table:
    with _opening:
        tables = _tables.setdefault(segment, {})
        if space not in tables:
            tables[space] = Table(segment, space)
        return tables[space]


def scan(index: Index, judge: Judge, rows: Rows, floor: float = 0, exact: bool = False) -> Scan:
    """The log odds for each of `rows`, which are in rising order: its best region's, if several."""
    odds, all_exact = [np.zeros(0, np.float32)], True
    for segment, own in _by_segment(index, rows):
        found = _scan_segment(segment, judge, own, floor, exact or index.size <= EXACT_UP_TO)
        best = np.full(segment.size, NEVER, np.float32)
        np.maximum.at(best, found.rows, found.odds)
        odds.append(best.take(own))
        all_exact &= found.exact
    return Scan(np.concatenate(odds), all_exact)


def scan_all(index: Index, probes: Sequence[Probe]) -> Scan:
    """Every row's best under any probe. Only segments that are new to a probe are scanned."""
    odds, exact = np.full(index.size, NEVER, np.float32), True
    for (segment, rows), probe in product(index, probes):
        found = _scan_whole(segment, probe, index.size <= EXACT_UP_TO)
        np.maximum.at(odds[rows], found.rows, found.odds)
        exact &= found.exact
    return Scan(odds, exact)


def best_regions(index: Index, probe: Probe, rows: Rows) -> Iterator[tuple[int, int, float]]:
    """For each of `rows` that has regions: the row, its best region's id, and the log odds."""
    for segment, own in _by_segment(index, rows):
        regions, number = table(segment, REGIONS), index.segments.index(segment)
        items = regions.items_of(own)
        owners, odds = regions.owners.take(items).astype(np.intp), regions.judged(items, probe)
        order = np.lexsort((-odds, owners))
        best = order[np.diff(owners[order], prepend=-1) > 0]
        yield from zip(
            (owners[best] + index.starts[number]).tolist(),
            (regions.regions[items[best]] + index.region_starts[number]).tolist(),
            odds[best].tolist(),
            strict=True,
        )


def vectors_at(index: Index, space: str, rows: Rows) -> Floats:
    """The vectors of these photos, or of all their regions. There must be at least one row."""
    tables = ((table(segment, space), own) for segment, own in _by_segment(index, rows))
    return np.concatenate([within.vectors(within.items_of(own)) for within, own in tables])


def with_vectors(index: Index, space: str, rows: Rows) -> Rows:
    """Those of `rows` that have a vector in the space."""
    having = np.zeros(index.size, bool)
    for segment, own in index:
        having[own][table(segment, space).owners] = True
    return rows[having[rows]]


def _by_segment(index: Index, rows: Rows) -> Iterator[tuple[Segment, Rows]]:
    bounds = rows.searchsorted(index.starts).tolist()
    for i, segment in enumerate(index.segments):
        if bounds[i] < bounds[i + 1]:
            yield segment, rows[bounds[i] : bounds[i + 1]] - index.starts[i]


def _scan_segment(segment: Segment, judge: Judge, rows: Rows, floor: float, exact: bool) -> Found:
    within = table(segment, judge.space)
    items = within.items_of(rows)
    if exact or len(items) <= FIRST_DEPTH // 2 or not (within.indexed and isinstance(judge, Probe)):
        return Found(within.owners.take(items), within.judged(items, judge), True)
    return within.search(judge, items, float(logit(np.array(max(floor, FAINT)))))


@cached(_remembered, key=lambda segment, *rest: (segment.name, *rest), lock=threading.Lock())
def _scan_whole(segment: Segment, probe: Probe, exact: bool) -> Found:
    return _scan_segment(segment, probe, np.arange(segment.size), 0, exact)

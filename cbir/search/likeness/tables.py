"""A segment's vectors of one space, or of its regions: judged exactly, or by their codes."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from cbir.search.index import vectors
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.loops import loop
from cbir.search.index.picking import runs
from cbir.search.index.segment import Segment
from cbir.search.index.snapshot import Index, split
from cbir.search.likeness.judges import REGIONS, Judge

BATCH = 512  # vectors that are widened at once, so that they stay in the processor's cache
REGION_BATCH = 8192


class Judged(NamedTuple):
    rows: Rows  # in rising order
    odds: Floats  # log odds, here and throughout; those of a photo's best region


class Table:
    """Its items are in the order of their photos. A photo may have none, or one for each region."""

    def __init__(self, segment: Segment, space: str) -> None:
        self._columns, self._of_regions = segment.columns, space == REGIONS
        self._name = "region" if self._of_regions else f"vector.{space}"
        self.owners = self._columns.get(f"{self._name}.row", np.zeros(0, np.uint16))
        if self._of_regions:
            self.regions = vectors.matchable(self._columns)
            self.owners = self.owners.take(self.regions)
        self._one_each = not self._of_regions and len(self.owners) == segment.size

    def items_of(self, rows: Rows) -> Rows:
        if self._one_each:
            return rows
        wanted = rows.astype(np.uint16)
        first = self.owners.searchsorted(wanted)
        return runs(first, self.owners.searchsorted(wanted, "right") - first)[0]

    def vectors(self, items: Rows) -> Floats:
        if self._of_regions:
            return vectors.stored(self._columns, self.regions.take(items))
        return vectors.widened(self._columns[self._name].take(items, 0))

    def odds(self, judge: Judge, items: Rows) -> Floats:
        odds = np.empty(len(items), np.float32)
        batch = REGION_BATCH if self._of_regions else BATCH
        for start in range(0, len(items), batch):
            odds[start : start + batch] = judge(self.vectors(items[start : start + batch]))
        return odds

    def judged(self, judge: Judge, rows: Rows) -> Judged:
        items = self.items_of(rows)
        return self._by_photo(items, self.odds(judge, items))

    def estimated(self, judge: Judge, least: float) -> Judged:
        """Estimates for the photos that may have odds of `least` or more."""
        return self.estimating(judge, least)()

    def estimating(self, judge: Judge, least: float) -> Callable[[], Judged]:
        """The same, prepared so far that what is left hardly needs the GIL."""
        if f"{self._name}.codes" not in self._columns:
            odds = self.odds(judge, np.arange(len(self.owners)))
            items = np.flatnonzero(odds >= least)
            return partial(self._by_photo, items, odds.take(items))
        index, centroids = self._codes
        weights = vectors.padded(judge.weights, index.d)
        # FAISS turns a radius into 16 bits unchecked, so it must be one that codes can add up to.
        worst, best = _extremes(centroids, weights.reshape(len(centroids), -1))
        radius = min(max(judge.radius(least, best), worst + 1e-3 * (best - worst)), best)

        def search() -> Judged:
            _, products, items = index.range_search(weights[None], radius)
            return self._by_photo(items, judge.odds(products))

        return search

    @cached_property
    def _codes(self) -> tuple[Any, Floats]:
        import faiss

        index: Any = faiss.deserialize_index(self._columns[f"{self._name}.codes"])
        return index, vectors.centroids(index.pq)

    def _by_photo(self, items: Rows, odds: Floats) -> Judged:
        if self._one_each:
            return Judged(items, odds)
        rows = self.owners.take(items).astype(np.intp)
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        return Judged(rows.take(firsts), np.maximum.reduceat(odds, firsts))


@loop
def _extremes(centroids: Floats, weights: Floats) -> tuple[float, float]:
    """The least and the greatest product that any code can have with the weights."""
    worst = best = 0.0
    for part in range(len(centroids)):
        least, most = np.inf, -np.inf
        for value in range(centroids.shape[1]):
            term = 0.0
            for axis in range(centroids.shape[2]):
                term += centroids[part, value, axis] * weights[part, axis]
            least, most = min(least, term), max(most, term)
        worst, best = worst + least, best + most
    return float(worst), float(best)


_tables: WeakKeyDictionary[Segment, dict[str, Table]] = WeakKeyDictionary()
_lists: WeakKeyDictionary[Index, dict[str, list[Table]]] = WeakKeyDictionary()
_opening = threading.Lock()


def table(segment: Segment, space: str) -> Table:
    with _opening:
        own = _tables.setdefault(segment, {})
        if space not in own:
            own[space] = Table(segment, space)
        return own[space]


def tables(index: Index, space: str) -> list[Table]:
    """Each segment's."""
    listed = _lists.setdefault(index, {})
    if space not in listed:
        listed[space] = [table(segment, space) for segment in index.segments]
    return listed[space]


def tables_of(index: Index, space: str, rows: Rows) -> Iterator[tuple[int, Table, Rows]]:
    """For each segment that has any of `rows`: its number, its table, and those rows within it."""
    each = tables(index, space)
    for i, part in split(rows, index.starts):
        yield i, each[i], rows[part] - index.starts[i]


def vectors_at(index: Index, space: str, rows: Rows) -> Floats:
    """The vectors of these photos, or of all their regions. There must be at least one row."""
    parts = tables_of(index, space, rows)
    return np.concatenate([within.vectors(within.items_of(own)) for _, within, own in parts])


def vector_of(index: Index, space: str, photo_id: int) -> Floats | None:
    """Quicker than asking the catalogue, which a search by example would notice."""
    for segment, own in index:
        ids = segment.columns["photo.id"]  # in rising order
        row = int(ids.searchsorted(photo_id))
        if row < len(ids) and ids[row] == photo_id and index.live[own.start + row]:
            within = table(segment, space)
            items = within.items_of(np.array([row]))
            return within.vectors(items)[0] if len(items) else None
    return None


def having_vectors(index: Index, space: str) -> NDArray[np.bool_]:
    """For each row, whether it has a vector in the space."""
    having = np.zeros(index.size, bool)
    for segment, own in index:
        having[own][table(segment, space).owners] = True
    return having

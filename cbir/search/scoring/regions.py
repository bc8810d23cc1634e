"""A set of regions in play, whose columns are fetched only when a test asks for them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats, Rows, from_fixed
from cbir.search.index.finding import find_regions
from cbir.search.index.picking import leaders
from cbir.search.index.snapshot import Index


@dataclass(frozen=True)
class Regions:
    """Regions of the photos `rows`, ordered by photo."""

    index: Index
    rows: Rows
    slots: Rows  # each region's photo, as a position in `rows`
    ids: Rows
    belief: Floats  # that the region is real, and is all that has been asked of it so far
    _columns: dict[str, NDArray[Any]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def labelled(cls, index: Index, labels: Collection[str], rows: Rows, floor: float) -> Regions:
        slots, ids, probabilities = find_regions(index, labels, rows, floor)
        return cls(index, rows, slots, ids, from_fixed(probabilities))

    @classmethod
    def union(cls, parts: Sequence[Regions]) -> Regions:
        """Each region of any part once, at its best. The parts must have the same `rows`."""
        if len(parts) == 1:
            return parts[0]
        joined = _joined(parts)
        order = np.lexsort((-joined.belief, joined.ids, joined.slots))
        return joined.take(order[np.diff(joined.ids[order], prepend=-1) != 0])

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A column as it is stored."""
        if name not in self._columns:
            self._columns[name] = self.index.region_column(name, self.ids)
        return self._columns[name]

    def fraction(self, name: str) -> Floats:
        return from_fixed(self[name])

    def take(self, chosen: Rows) -> Regions:
        slots, ids, belief = (
            self.slots.take(chosen),
            self.ids.take(chosen),
            self.belief.take(chosen),
        )
        return Regions(self.index, self.rows, slots, ids, belief)

    def beside(self, others: Regions) -> Regions:
        """With the regions of other photos among the same `rows`."""
        joined = _joined([self, others])
        return joined.take(np.argsort(joined.slots, kind="stable"))

    def without_twins(self) -> Regions:
        """Of the regions that are one thing under several labels, only the likeliest."""
        twinned = np.flatnonzero(self["twin"])
        things = self.slots.take(twinned) << 8 | self["twin"].take(twinned)
        kept = self["twin"] == 0
        kept[twinned.take(leaders(self.belief.take(twinned), things))] = True
        return self.take(np.flatnonzero(kept))

    def best_only(self) -> Regions:
        return self.take(leaders(self.belief, self.slots))

    def weighed(self, factor: Floats, floor: float) -> Regions:
        """With each belief multiplied, and without the regions that then fall below `floor`."""
        weighed = replace(self, belief=self.belief * factor)
        return weighed.take(np.flatnonzero(weighed.belief >= floor)) if floor else weighed

    def widened(self, rows: Rows, positions: Rows) -> Regions:
        """The same regions among more photos, in which `self.rows` stand at `positions`."""
        return replace(self, rows=rows, slots=positions.take(self.slots))

    def best(self) -> Floats:
        """For each photo, the belief in its best region."""
        return best_of(self.belief, self.slots, len(self.rows))

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.slots, values, len(self.rows)).astype(np.float32)


def _joined(parts: Sequence[Regions]) -> Regions:
    return replace(
        parts[0],
        slots=np.concatenate([part.slots for part in parts]),
        ids=np.concatenate([part.ids for part in parts]),
        belief=np.concatenate([part.belief for part in parts]),
    )


def best_of(values: Floats, groups: Rows, size: int) -> Floats:
    """Probabilities are in the order of their bits, which are quicker to compare."""
    best = np.zeros(size, np.int32)
    np.maximum.at(best, groups, values.astype(np.float32, copy=False).view(np.int32))
    return best.view(np.float32)

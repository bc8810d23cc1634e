"""A set of regions in play, whose columns are fetched only when a test asks for them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats, Rows, from_fixed
from cbir.search.index.finding import Listed, find_regions
from cbir.search.index.loops import loop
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
        return cls(index, rows, *find_regions(index, labels, rows, floor))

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

    def reaching(self, floor: float) -> Regions:
        kept = _reaching(self.slots, self.ids, self.belief, np.float32(floor))
        return Regions(self.index, self.rows, *kept)

    def replaced_by(self, others: Regions) -> Regions:
        """In each photo that has one of `others`, that in place of its own regions."""
        own, new = (self.slots, self.ids, self.belief), (others.slots, others.ids, others.belief)
        return Regions(self.index, self.rows, *_replaced(own, new))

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
        return weighed.reaching(floor) if floor else weighed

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


@loop
def best_of(values: Floats, groups: Rows, size: int) -> Floats:
    best = np.zeros(size, np.float32)
    for at, group in enumerate(groups):
        best[group] = max(best[group], values[at])
    return best


@loop
def _reaching(slots: Rows, ids: Rows, belief: Floats, floor: np.float32) -> Listed:
    out, kept = (np.empty_like(slots), np.empty_like(ids), np.empty_like(belief)), 0
    for at in range(len(slots)):
        out[0][kept], out[1][kept], out[2][kept] = slots[at], ids[at], belief[at]
        kept += int(belief[at] >= floor)
    return out[0][:kept], out[1][:kept], out[2][:kept]


@loop
def _replaced(own: Listed, new: Listed) -> Listed:
    (own_slots, own_ids, own_belief), (new_slots, new_ids, new_belief) = own, new
    most = len(own_slots) + len(new_slots)
    slots, ids, belief = (
        np.empty(most, np.intp),
        np.empty(most, np.intp),
        np.empty(most, np.float32),
    )
    old = nth = kept = 0
    while old < len(own_slots) or nth < len(new_slots):
        if nth == len(new_slots) or (old < len(own_slots) and own_slots[old] < new_slots[nth]):
            slots[kept], ids[kept], belief[kept] = own_slots[old], own_ids[old], own_belief[old]
            old += 1
        else:
            slots[kept], ids[kept], belief[kept] = new_slots[nth], new_ids[nth], new_belief[nth]
            nth += 1
            while old < len(own_slots) and own_slots[old] == slots[kept]:
                old += 1
        kept += 1
    return slots[:kept], ids[:kept], belief[:kept]

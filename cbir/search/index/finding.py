"""Find the regions that have certain labels, in certain photos."""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import ONE, Fixed, Floats, Rows
from cbir.search.index.loops import loop
from cbir.search.index.segment import CAPACITY
from cbir.search.index.snapshot import Index, split

SEEK_COST = 35  # regions that could be read in turn, in the time it takes to seek one photo's
STEP = np.float32(1 / ONE)

# Regions' slots, ids and probabilities. A slot is a position in the rows that were asked for.
Listed: TypeAlias = tuple[Rows, Rows, Floats]
Firsts: TypeAlias = tuple[int, int, int]  # a segment's first slot, row and region id


def find_regions(index: Index, labels: Collection[str], rows: Rows, floor: float) -> Listed:
    """Those that reach `floor`, ordered by photo."""
    asked, least = dict(split(rows, index.starts)), int(floor * ONE)
    first_rows, first_ids = index.starts.tolist(), index.region_starts.tolist()
    each = [(rows[:0], rows[:0], np.zeros(0, np.float32))]
    for i, (owners, values, bounds, by_row) in index.spans("region", labels):
        if photos := asked.get(i):
            own, firsts = rows[photos], (photos.start, first_rows[i], first_ids[i])
            if by_row is not None and SEEK_COST * len(own) < by_row[-1] - by_row[0]:
                each.append(_seek(by_row, values, own, firsts, least))
            else:
                each.append(_scan(owners, values, bounds, own, firsts, least))
    slots, ids, beliefs = map(np.concatenate, zip(*each, strict=True))
    if len(labels) == 1:
        return slots, ids, beliefs
    order = np.argsort(slots, kind="stable")
    return slots.take(order), ids.take(order), beliefs.take(order)


# Both loops write every region, and step past it only if it is wanted. A branch would cost more.


@loop
def _seek(
    by_row: NDArray[np.int32], values: Fixed, rows: Rows, firsts: Firsts, least: int
) -> Listed:
    first_slot, first_row, first_id = firsts
    most, lasts = 0, np.empty(len(rows), np.uint16)
    for nth, row in enumerate(rows):
        start, stop = by_row[row - first_row], by_row[row - first_row + 1]
        most += stop - start
        # Never read: this only fetches them into the cache, many at once, as the next loop cannot.
        lasts[nth] = values[stop - 1]
    slots, ids, beliefs = (
        np.empty(most, np.intp),
        np.empty(most, np.intp),
        np.empty(most, np.float32),
    )
    kept = 0
    for nth, row in enumerate(rows):
        for at in range(by_row[row - first_row], by_row[row - first_row + 1]):
            slots[kept], ids[kept] = first_slot + nth, first_id + at
            beliefs[kept] = values[at] * STEP
            kept += int(values[at] >= least)
    return slots[:kept], ids[:kept], beliefs[:kept]


@loop
def _scan(
    owners: NDArray[np.uint16], values: Fixed, bounds: Rows, rows: Rows, firsts: Firsts, least: int
) -> Listed:
    first_slot, first_row, first_id = firsts
    nths = np.zeros(CAPACITY, np.uint16)  # from 1, so that 0 is a photo that was not asked for
    for before, row in enumerate(rows):
        nths[row - first_row] = before + 1
    most = 0
    for start, stop in bounds:
        most += stop - start
    slots, ids, beliefs = (
        np.empty(most, np.intp),
        np.empty(most, np.intp),
        np.empty(most, np.float32),
    )
    kept = 0
    for start, stop in bounds:
        for at, (owner, value) in enumerate(zip(owners[start:stop], values[start:stop])):
            nth = np.intp(nths[owner])
            slots[kept], ids[kept] = first_slot + nth - 1, first_id + start + at
            beliefs[kept] = value * STEP
            kept += int((nth > 0) & (value >= least))
    return slots[:kept], ids[:kept], beliefs[:kept]

"""Find the regions that have certain labels, in certain photos.

Each step is taken once for the whole index where it can be, and not once for each segment.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cbir.search.index.columns import ONE, Fixed, Rows
from cbir.search.index.entries import Entries
from cbir.search.index.picking import runs
from cbir.search.index.segment import Span
from cbir.search.index.snapshot import Index, split

FEW = 0.12  # of a segment's photos: for more, it is quicker to read all of a label's regions


class Found(NamedTuple):
    slots: Rows  # each region's photo, as a position in the rows that were asked for
    ids: Rows
    probabilities: Fixed

    def take(self, chosen: Rows) -> Found:
        return Found._make(column.take(chosen) for column in self)


class _Part(NamedTuple):
    segment: int
    span: Span
    photos: slice  # of the rows that were asked for


def find_regions(index: Index, labels: Collection[str], rows: Rows, floor: float) -> Found:
    """Those that reach `floor`, ordered by photo."""
    sought: list[_Part] = []
    scanned: list[_Part] = []
    asked = dict(split(rows, index.starts))
    for i, span in index.spans("region", labels):
        if photos := asked.get(i):
            few = photos.stop - photos.start < FEW * index.segments[i].size
            (sought if few and span.by_row is not None else scanned).append(_Part(i, span, photos))
    ways = (_seek, sought), (_scan, scanned)
    each = [find(index, parts, rows, int(floor * ONE)) for find, parts in ways if parts]
    if not each:
        return Found(rows[:0], rows[:0], np.zeros(0, np.uint16))
    if len(labels) == len(each) == 1:
        return each[0]
    found = Found(*map(np.concatenate, zip(*each, strict=True)))
    return found.take(np.argsort(found.slots, kind="stable"))


def _seek(index: Index, parts: list[_Part], rows: Rows, floor: int) -> Found:
    starts, stops = np.array([(part.photos.start, part.photos.stop) for part in parts]).T
    numbers = np.array([part.segment for part in parts])
    sizes, ends = stops - starts, np.cumsum(stops - starts).tolist()
    slots = np.concatenate(list(map(np.arange, starts, stops)))
    own_rows = rows.take(slots) - index.starts.take(numbers).repeat(sizes)
    wanted = np.stack([own_rows, own_rows + 1])
    first, end = np.concatenate(
        [
            part.span.by_row.take(wanted[:, start:stop])
            for part, start, stop in zip(parts, [0, *ends], ends, strict=False)
            if part.span.by_row is not None
        ],
        axis=1,
    )
    ids, owners = runs(first + index.region_starts.take(numbers).repeat(sizes), end - first)
    found = Found(owners, ids, index.region_column("probability", ids))
    found = found.take(np.flatnonzero(found.probabilities >= floor)) if floor else found
    return found._replace(slots=slots.take(found.slots))


def _scan(index: Index, parts: list[_Part], rows: Rows, floor: int) -> Found:
    entries = Entries(index, [(i, span) for i, span, _ in parts], floor)
    # Slots count from 1 here, so that 0 can stand for a photo that was not asked for.
    low, high = index.starts[parts[0].segment], index.starts[parts[-1].segment + 1]
    asked = slice(parts[0].photos.start, parts[-1].photos.stop)
    slot_of = np.zeros(high - low, np.int32)
    slot_of[rows[asked] - low] = np.arange(asked.start + 1, asked.stop + 1)
    slots = slot_of.take(entries.rows - low)
    found = Found(slots - np.intp(1), entries.region_ids(), entries.values)
    return found.take(np.flatnonzero(slots > 0))

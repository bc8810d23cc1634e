"""Find the regions that have certain labels, in certain photos.

Each step is taken once for the whole index where it can be, and not once for each segment.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import ONE, Rows, runs
from cbir.search.index.snapshot import Index, split

SEEK_COST = 24  # of looking one photo up, against that of reading one region


class Found(NamedTuple):
    slots: Rows  # each region's photo, as a position in the rows that were asked for
    ids: Rows
    probabilities: NDArray[np.uint16]

    def take(self, chosen: Rows) -> Found:
        return Found(*(column.take(chosen) for column in self))


class _Span(NamedTuple):
    segment: int
    regions: slice  # of the segment's
    photos: slice  # of the rows that were asked for


def find_regions(index: Index, labels: Collection[str], rows: Rows, floor: float) -> Found:
    """Those that reach `floor`, ordered by photo."""
    sought, scanned = [], []
    for i, photos in split(rows, index.starts):
        for regions, single in index.segments[i].spans("region", labels):
            few = SEEK_COST * (photos.stop - photos.start) < regions.stop - regions.start
            (sought if single and few else scanned).append(_Span(i, regions, photos))
    ways = (_seek, sought), (_scan, scanned)
    parts = [find(index, spans, rows, int(floor * ONE)) for find, spans in ways if spans]
    if not parts:
        return Found(rows[:0], rows[:0], np.zeros(0, np.uint16))
    if len(labels) == len(parts) == 1:
        return parts[0]
    found = Found(*map(np.concatenate, zip(*parts, strict=True)))
    return found.take(np.argsort(found.slots, kind="stable"))


def _seek(index: Index, spans: list[_Span], rows: Rows, floor: int) -> Found:
    """Bisect spans that hold one label, and so are in order of photo."""
    sizes = [span.photos.stop - span.photos.start for span in spans]
    slots = runs(np.array([span.photos.start for span in spans]), np.array(sizes))
    numbers = np.array([span.segment for span in spans])
    own_rows = rows.take(slots) - index.starts.take(numbers).repeat(sizes)
    wanted = (own_rows[:, None] + [0, 1]).astype(np.uint16)
    bounds, done = [], 0
    for span, size in zip(spans, sizes, strict=True):
        owners = index.segments[span.segment].columns["region.row"][span.regions]
        bounds.append(owners.searchsorted(wanted[done : done + size]))
        done += size
    first, end = np.concatenate(bounds).T
    offsets = index.region_starts.take(numbers) + [span.regions.start for span in spans]
    ids = runs(first + offsets.repeat(sizes), end - first)
    found = Found(slots.repeat(end - first), ids, index.region_column("probability", ids))
    return found.take(np.flatnonzero(found.probabilities >= floor))


def _scan(index: Index, spans: list[_Span], rows: Rows, floor: int) -> Found:
    owners, probabilities = (
        np.concatenate([index.segments[span.segment].columns[name][span.regions] for span in spans])
        for name in ("region.row", "region.probability")
    )
    sizes = np.array([span.regions.stop - span.regions.start for span in spans])
    numbers, firsts = np.array([(span.segment, span.regions.start) for span in spans]).T
    at = np.flatnonzero(probabilities >= floor)
    each = np.diff(at.searchsorted(np.cumsum(sizes)), prepend=0)
    # Slots count from 1 here, so that 0 can stand for a photo that was not asked for.
    low, high = index.starts[numbers[0]], index.starts[numbers[-1] + 1]
    asked = slice(spans[0].photos.start, spans[-1].photos.stop)
    slot_of = np.zeros(high - low, np.int32)
    slot_of[rows[asked] - low] = np.arange(asked.start + 1, asked.stop + 1)
    slots = slot_of.take((index.starts.take(numbers) - low).repeat(each) + owners.take(at))
    shifts = index.region_starts.take(numbers) + firsts - (np.cumsum(sizes) - sizes)
    found = Found(slots - np.intp(1), at + shifts.repeat(each), probabilities.take(at))
    return found.take(np.flatnonzero(slots > 0))

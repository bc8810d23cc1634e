"""Positions in arrays: of what is true, of the best of each group, and of runs."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats, Rows

SPARSE = 0.1  # NumPy's own threshold, under which it branches on every item


def trues(mask: NDArray[np.bool_]) -> Rows:
    """As `flatnonzero`, but twice as fast if few are true, by skipping eight at a time."""
    if np.count_nonzero(mask) > SPARSE * len(mask):
        return np.flatnonzero(mask)
    packed = np.packbits(mask)
    eights = np.flatnonzero(packed != 0)
    bits = np.flatnonzero(np.unpackbits(packed.take(eights)).view(bool))
    return eights.take(bits >> 3) << 3 | bits & 7


def leaders(values: Floats, groups: Rows) -> Rows:
    """The position of the greatest value in each group, in order of group."""
    order = np.lexsort((-values, groups))
    return order[np.diff(groups[order], prepend=-1) > 0]


def runs(starts: Rows, lengths: Rows) -> tuple[Rows, Rows]:
    """The ranges `start, ..., start + length - 1` in turn, and which range each item is from."""
    ends = np.cumsum(lengths)
    # `repeat` takes three times as long over short runs.
    owners = np.bincount(ends, minlength=1)[:-1]
    np.cumsum(owners, out=owners)
    items = (starts - (ends - lengths)).take(owners)
    items += np.arange(len(items))
    return items, owners

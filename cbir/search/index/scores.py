"""Every photo's score for some labels, in fixed point, which halves the memory to go through."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from cbir.search.index.columns import ONE, Fixed, Floats, Rows, from_fixed
from cbir.search.index.entries import Entries
from cbir.search.index.picking import SPARSE
from cbir.search.index.snapshot import Index


def strongest(index: Index, labels: Collection[str]) -> Fixed:
    """For each row, its greatest score for any of the labels."""
    column = np.zeros(index.size, np.uint16)
    rare = []
    for i, span in index.spans("score", labels):
        if span.by_row is None:
            rare.append((i, span))
        else:
            own = column[index.parts[i]]
            np.maximum(own, span.by_row, out=own)
    if rare:
        found = Entries(index, rare, 0)
        np.maximum.at(column, found.rows, found.values)
    return column


def summed(index: Index, labels: Collection[str], least: float = 0) -> tuple[Rows, Floats]:
    """The rows that score `least` for any of the labels, and the sum of those scores.

    A row may come more than once.
    """
    if not (spans := index.spans("score", labels)):
        return np.zeros(0, np.intp), np.zeros(0, np.float32)
    found = Entries(index, spans, int(least * ONE))
    if len(labels) == 1:
        return found.rows, from_fixed(found.values)
    totals = np.zeros(index.size, np.float32)
    np.add.at(totals, found.rows, from_fixed(found.values))
    rows = found.rows if len(found.rows) < SPARSE * index.size else np.flatnonzero(totals > 0)
    return rows, totals.take(rows)

"""Every photo's score for some labels, in fixed point, which halves the memory to go through."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import ONE, Fixed, Rows
from cbir.search.index.loops import loop
from cbir.search.index.snapshot import Index


def strongest(index: Index, labels: Collection[str]) -> Fixed:
    """For each row, its greatest score for any of the labels."""
    column = np.zeros(index.size, np.uint16)
    for i, (rows, values, bounds, by_row) in index.spans("score", labels):
        own = column[index.parts[i]]
        if by_row is None:
            _raise(own, rows, values, bounds)
        else:
            np.maximum(own, by_row, out=own)
    return column


def raise_to_sums(
    column: Fixed,
    index: Index,
    labels: Collection[str],
    least: float = 0,
    gain: float = 1,
    squared: bool = False,
) -> None:
    """Raise each row to `gain` times the sum of its scores of `least` or more, or its square.

    The labels must be of an EXCLUSIVE kind. None of those is common, so they come together.
    """
    scale = np.float32(gain / ONE if squared else gain)
    for i, (rows, values, bounds, _) in index.spans("score", labels):
        own = column[index.parts[i]]
        _raise_to_sums(own, rows, values, bounds, int(least * ONE), scale, squared)


def likely_counts(index: Index, rows: Rows) -> dict[str, int]:
    """How many of these photos have each label, more likely than not."""
    chosen, counts = np.zeros(index.size, np.uint8), np.zeros(len(index.labels), np.intp)
    chosen[rows] = 1
    for (segment, part), numbers in zip(index, index.label_numbers, strict=True):
        _tally(counts, numbers, *segment.likely, chosen[part])
    return {label: count for label, count in zip(index.labels, counts.tolist()) if count}


@loop
def _tally(
    counts: Rows, numbers: Rows, rows: NDArray[np.uint16], starts: Rows, chosen: NDArray[np.uint8]
) -> None:
    for label, number in enumerate(numbers):
        count = np.intp(0)
        for row in rows[starts[label] : starts[label + 1]]:
            count += chosen[row]
        counts[number] += count


@loop
def _raise(column: Fixed, rows: NDArray[np.uint16], values: Fixed, bounds: Rows) -> None:
    for start, stop in bounds:
        for row, value in zip(rows[start:stop], values[start:stop]):
            column[row] = max(column[row], value)


@loop
def _raise_to_sums(
    column: Fixed,
    rows: NDArray[np.uint16],
    values: Fixed,
    bounds: Rows,
    least: int,
    scale: np.float32,
    squared: bool,
) -> None:
    totals = np.zeros(len(column), np.int32)
    for start, stop in bounds:
        for row, value in zip(rows[start:stop], values[start:stop]):
            totals[row] += value * (value >= least)
    for row in range(len(column)):
        total = np.float32(min(totals[row], ONE))
        column[row] = max(column[row], np.uint16(scale * (total * total if squared else total)))

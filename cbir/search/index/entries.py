"""Read spans of the score or region table, from many segments in one go."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cbir.search.index.columns import Fixed, Rows
from cbir.search.index.picking import trues
from cbir.search.index.snapshot import Index

VALUES = {"score": "score.value", "region": "region.probability"}


class Entries:
    """Those that reach `floor`, of spans that are each given with their segment's number."""

    def __init__(self, index: Index, table: str, spans: Sequence[tuple[int, slice]], floor: int):
        owners, values = (
            np.concatenate([index.segments[i].columns[name][span] for i, span in spans])
            for name in (f"{table}.row", VALUES[table])
        )
        numbers, firsts, ends = np.array([(i, span.start, span.stop) for i, span in spans]).T
        stops = np.cumsum(ends - firsts)
        self._at = trues(values >= floor)
        self._each = np.diff(self._at.searchsorted(stops), prepend=0)
        self._shifts = index.region_starts.take(numbers) + ends - stops
        self.values: Fixed = values.take(self._at)
        self.rows: Rows = index.starts.take(numbers).repeat(self._each)
        self.rows += owners.take(self._at)

    def region_ids(self) -> Rows:
        return self._at + self._shifts.repeat(self._each)

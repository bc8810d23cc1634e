"""Read spans of the score or region table, from many segments in one go."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cbir.search.index.columns import Fixed, Rows
from cbir.search.index.picking import trues
from cbir.search.index.segment import Span
from cbir.search.index.snapshot import Index


class Entries:
    """Those that reach `floor`, of spans that are each given with their segment's number."""

    def __init__(self, index: Index, spans: Sequence[tuple[int, Span]], floor: int):
        owners = np.concatenate([span.rows for _, span in spans])
        values = np.concatenate([span.values for _, span in spans])
        numbers = np.array([i for i, _ in spans])
        stops = np.cumsum([len(span.rows) for _, span in spans])
        self._at = trues(values >= floor)
        self._each = np.diff(self._at.searchsorted(stops), prepend=0)
        self._shifts = index.region_starts.take(numbers) + [span.stop for _, span in spans] - stops
        self.values: Fixed = values.take(self._at)
        self.rows: Rows = index.starts.take(numbers).repeat(self._each)
        self.rows += owners.take(self._at)

    def region_ids(self) -> Rows:
        return self._at + self._shifts.repeat(self._each)

"""One immutable file of photos' evidence, grouped by label and then by photo."""

from __future__ import annotations

import json
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbir.search.index import columns
from cbir.search.index.columns import ONE, Fixed, Rows

CAPACITY = 32_768  # photos; rows are 16-bit, and a segment is built in memory
TABLES = {"score": "score.value", "region": "region.probability"}  # and their chief columns


class Spans(NamedTuple):
    """Some labels' entries in a table."""

    rows: NDArray[np.uint16]  # of the whole table
    values: Fixed
    bounds: Rows  # a start and a stop for each label
    # If it is one common label: its score in each photo, or where each photo's regions begin.
    by_row: NDArray[Any] | None = None


class Segment:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.memory = columns.mapped(path)
        self.columns = columns.read(self.memory)
        self.size = len(self.columns["photo.id"])
        self.labels: list[str] = json.loads(self.columns["labels"].tobytes())
        self._label_ids = {label: i for i, label in enumerate(self.labels)}
        self._starts = {x: self.columns[f"{x}.starts"].tolist() for x in TABLES}
        self._common = {
            x: dict(
                zip(self.columns[f"{x}.common"].tolist(), self.columns[f"{x}.by_row"], strict=True)
            )
            for x in TABLES
        }

    def spans(self, table: str, labels: Collection[str]) -> list[Spans]:
        """Where a table holds these labels: each common one by itself, and the others together."""
        starts, common = self._starts[table], self._common[table]
        whole = self.columns[f"{table}.row"], self.columns[TABLES[table]]
        known = sorted(self._label_ids[x] for x in labels if x in self._label_ids)
        groups = [[x] for x in known if x in common] + [[x for x in known if x not in common]]
        return [
            Spans(*whole, np.array([starts[x : x + 2] for x in group]), common.get(group[0]))
            for group in groups
            if group
        ]

    def containing(self, field: str, text: str) -> NDArray[np.bool_]:
        """Which photos have `text` in that field."""
        haystack, needle = self.columns[f"text.{field}"], columns.fold(text) or b"\n"
        at = np.flatnonzero(haystack[: max(len(haystack) - len(needle) + 1, 0)] == needle[0])
        for offset, byte in enumerate(needle[1:], 1):
            at = at[haystack.take(at + offset) == byte]
        found = np.zeros(self.size, bool)
        found[self.columns[f"text.{field}.ends"].searchsorted(at, "right")] = True
        return found

    @cached_property
    def likely(self) -> tuple[NDArray[np.uint16], Rows]:
        """The row of every score that is more likely right than wrong, and each label's first."""
        at = np.flatnonzero(self.columns["score.value"] > ONE // 2)
        return self.columns["score.row"].take(at), at.searchsorted(self.columns["score.starts"])

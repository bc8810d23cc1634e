"""One immutable file of photos' evidence, grouped by label and then by photo."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cbir.search.index import columns
from cbir.search.index.columns import ONE, Rows, runs

CAPACITY = 32_768  # photos; rows are 16-bit, and a segment is built in memory


class Segment:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.columns = columns.read(path)
        self.size = len(self.columns["photo.id"])
        self.labels: list[str] = json.loads(self.columns["labels"].tobytes())
        self._label_ids = {label: i for i, label in enumerate(self.labels)}

    def spans(self, table: str, labels: Iterable[str]) -> list[tuple[slice, bool]]:
        """Where a table holds these labels, and for each span whether it holds just one.

        Kindred labels sort together, so hundreds of animals come as a few spans.
        """
        merged: list[list[int]] = []
        for label_id in sorted(self._label_ids[x] for x in labels if x in self._label_ids):
            if merged and merged[-1][1] == label_id:
                merged[-1][1] += 1
            else:
                merged.append([label_id, label_id + 1])
        starts = self.columns[f"{table}.starts"]
        return [(slice(starts[first], starts[end]), end - first == 1) for first, end in merged]

    def regions(self, labels: Iterable[str], rows: Rows, floor: float) -> tuple[Rows, Rows]:
        """The regions of `rows` that reach `floor`: their index in `rows`, and in the table."""
        found = [
            (self._seek if single and 16 * len(rows) < span.stop - span.start else self._scan)(
                span, rows, int(floor * ONE)
            )
            for span, single in self.spans("region", labels)
        ]
        if len(found) == 1 and (np.diff(found[0][0]) >= 0).all():
            return found[0]
        slots, at = np.concatenate([np.zeros((2, 0), np.intp), *found], axis=1)
        order = np.argsort(slots.astype(np.uint16), kind="stable")
        return slots[order], at[order]

    def _seek(self, span: slice, rows: Rows, floor: int) -> tuple[Rows, Rows]:
        owners, wanted = self.columns["region.row"][span], rows.astype(np.uint16)
        first = owners.searchsorted(wanted)
        lengths = owners.searchsorted(wanted, "right") - first
        at = runs(first + span.start, lengths)
        kept = np.flatnonzero(self.columns["region.probability"].take(at) >= floor)
        return np.repeat(np.arange(len(rows)), lengths).take(kept), at.take(kept)

    def _scan(self, span: slice, rows: Rows, floor: int) -> tuple[Rows, Rows]:
        at = np.flatnonzero(self.columns["region.probability"][span] >= floor) + span.start
        slot_of = np.full(self.size, -1)
        slot_of[rows] = np.arange(len(rows))
        slots = slot_of.take(self.columns["region.row"].take(at))
        kept = np.flatnonzero(slots >= 0)
        return slots.take(kept), at.take(kept)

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
    def likely(self) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
        """The row and label of every score that is more likely right than wrong."""
        at = np.flatnonzero(self.columns["score.value"] > ONE // 2)
        labels = self.columns["score.starts"].searchsorted(at, "right") - 1
        return self.columns["score.row"].take(at), labels.astype(np.uint16)

"""The segments of one manifest, seen as a single table whose rows are photos."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index import manifest
from cbir.search.index.columns import Rows
from cbir.search.index.loops import compile_loops
from cbir.search.index.segment import Segment, Spans

# What reading a missing, cut or garbled file can raise.
DAMAGE = (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError)
LARGE = 10_000  # photos, from which even one search repays compiling its loops


class Index:
    def __init__(self, segments: list[Segment], listed: manifest.Manifest) -> None:
        self.segments, self.position = segments, listed.position
        self.starts = np.cumsum([0, *(segment.size for segment in segments)])
        self.region_starts = np.cumsum([0, *(len(s.columns["region.row"]) for s in segments)])
        self.parts = list(starmap(slice, pairwise(self.starts.tolist())))  # each segment's rows
        self.size = int(self.starts[-1])
        if self.size > LARGE:
            compile_loops()
        self.live = np.concatenate([np.zeros(0, bool), *(entry.live for entry in listed.entries)])
        self.rows: Rows = np.flatnonzero(self.live)
        self._spans: dict[tuple[str, ...], list[tuple[int, Spans]]] = {}
        self._facts: dict[str, NDArray[Any]] = {}

    def __iter__(self) -> Iterator[tuple[Segment, slice]]:
        return zip(self.segments, self.parts, strict=True)

    @cached_property
    def labels(self) -> list[str]:
        return sorted(set().union(*(segment.labels for segment in self.segments)))

    @cached_property
    def label_numbers(self) -> list[Rows]:
        """For each segment, where each of its labels stands in `labels`."""
        numbers = {label: i for i, label in enumerate(self.labels)}
        return [np.array([numbers[x] for x in each.labels], np.intp) for each in self.segments]

    def fact(self, name: str) -> NDArray[Any]:
        """A column with a value for each row: `id`, `studied`, `taken` and so on."""
        if name not in self._facts:
            parts = [segment.columns[f"photo.{name}"] for segment in self.segments]
            self._facts[name] = np.concatenate(parts or [np.zeros(0, np.int64)])
        return self._facts[name]

    def rows_of(self, photo_ids: Collection[int]) -> Rows:
        """The rows of those of these photos that are in the index, in the order of rows."""
        return np.flatnonzero(np.isin(self.fact("id"), list(photo_ids)) & self.live)

    def spans(self, table: str, labels: Collection[str]) -> list[tuple[int, Spans]]:
        """Where a table holds these labels, each with its segment's number."""
        if (key := (table, *labels)) not in self._spans:
            self._spans[key] = [
                (i, spans)
                for i, segment in enumerate(self.segments)
                for spans in segment.spans(table, labels)
            ]
        return self._spans[key]

    def region_column(self, name: str, ids: Rows) -> NDArray[Any]:
        """A column's values for regions that are ordered by photo."""
        name, parts = f"region.{name}", split(ids, self.region_starts)
        values = [
            self.segments[i].columns[name].take(ids[part] - self.region_starts[i], 0)
            for i, part in parts
        ]
        return np.concatenate(values) if values else self.segments[0].columns[name][:0]

    def region_labels(self, ids: Rows) -> list[str]:
        starts, labels = self._label_starts
        return [labels[after - 1] for after in starts.searchsorted(ids, "right").tolist()]

    @cached_property
    def _label_starts(self) -> tuple[Rows, list[str]]:
        pairs = zip(self.segments, self.region_starts, strict=False)
        starts = [segment.columns["region.starts"][:-1] + first for segment, first in pairs]
        return np.concatenate(starts), [x for segment in self.segments for x in segment.labels]

    def containing(self, field: str, text: str) -> NDArray[np.bool_]:
        return np.concatenate([segment.containing(field, text) for segment in self.segments])


def split(positions: Rows, starts: Rows) -> list[tuple[int, slice]]:
    """Which part of `positions` falls in each segment that has any."""
    bounds = positions.searchsorted(starts).tolist()
    return [(i, slice(a, b)) for i, (a, b) in enumerate(pairwise(bounds)) if a < b]


def load() -> Index:
    """The index as last published. Raises one of `DAMAGE` if it is missing or unreadable."""
    path = manifest.location()
    stat = path.stat()
    return _load((path, stat.st_ino, stat.st_mtime_ns, stat.st_size))


_open_segments: dict[str, Segment] = {}


@lru_cache(maxsize=1)
def _load(stamp: object) -> Index:
    global _open_segments
    listed, folder = manifest.read(), manifest.location().parent
    segments = [_open_segments.get(e.name) or Segment(folder / e.name) for e in listed.entries]
    _open_segments = {segment.name: segment for segment in segments}
    return Index(segments, listed)

"""Scores that come from comparing vectors: with example pictures, or with a phrase's meaning."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cbir.search.answers import Region
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness.comparison import Comparison
from cbir.search.likeness.judges import Probe
from cbir.search.likeness.scanning import scan_all
from indexer.vision.arrays import sigmoid
from ontology.tree import Like

APPROXIMATE = (
    "In a library this large, likeness is worked out exactly for the best matches and estimated "
    "for the rest, so the count and the later pages are approximate."
)


class Likeness:
    """Serves one search, and remembers what its answer should say."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._comparisons: dict[Like, Comparison] = {}
        self._exact = True

    def score(self, like: Like, rows: Rows, floor: float = 0) -> Floats:
        """The probability for each of `rows`; under `floor`, it may be any lower value."""
        return self._comparison(like).score(rows, floor)

    def regions(self, like: Like, rows: Rows) -> Iterator[tuple[int, Region]]:
        """The regions that matched, each with its photo's position in `rows`."""
        return self._comparison(like).regions(rows)

    def phrase(self, text: str) -> Floats:
        """For every row of the index, the probability that the words describe it."""
        from indexer.vision.phrases import probe

        odds, exact = scan_all(self.index, [Probe(*probe(text))])
        self._exact &= exact
        return sigmoid(odds)

    def notes(self) -> Iterator[str]:
        for comparison in self._comparisons.values():
            yield from comparison.notes()
        if not (self._exact and all(each.exact for each in self._comparisons.values())):
            yield APPROXIMATE

    def _comparison(self, like: Like) -> Comparison:
        if like not in self._comparisons:
            self._comparisons[like] = Comparison(like, self.index)
        return self._comparisons[like]


def score(like: Like, index: Index) -> Floats:
    return Likeness(index).score(like, np.arange(index.size))


def phrase(text: str, index: Index) -> Floats:
    return Likeness(index).phrase(text)

"""Scores that come from comparing vectors: with example pictures, phrases and taught words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from cbir.search.answers import Region
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness import lessons
from cbir.search.likeness.comparison import Comparison
from cbir.search.likeness.judges import Probe
from cbir.search.likeness.scanning import scan_all
from cbir.words import current_ontology
from indexer.vision.arrays import sigmoid
from ontology.extension import TAUGHT
from ontology.tree import Concept, Like

APPROXIMATE = (
    "In a library this large, likeness is worked out exactly for the best matches and estimated "
    "for the rest, so the count and the later pages are approximate."
)


class Likeness:
    """Serves one search, and remembers what its answer should say."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._comparisons: dict[Like, Comparison] = {}
        self._corrections: dict[Concept, Floats | None] = {}
        self._exact = True

    def score(self, like: Like, rows: Rows, floor: float = 0, prior: Floats | None = None) -> Floats:
        """The probability for each of `rows`; under `floor`, it may be any lower value."""
        return self._comparison(like).score(rows, floor)

    def regions(self, like: Like, rows: Rows) -> Iterator[tuple[int, Region]]:
        """The regions that matched, each with its photo's position in `rows`."""
        return self._comparison(like).regions(rows)

    def phrase(self, text: str) -> Floats:
        """For every row of the index, the probability that the words describe it."""
        from indexer.vision.phrases import probe

        return self._probed([Probe(*probe(text))])

    def taught(self, label: str) -> Floats:
        """For every row of the index, the probability of the label `taught:<name>`."""
        lesson = self._lesson(label.removeprefix(TAUGHT), correction=False)
        scores = self._probed(lesson.probes(self.index))
        scores[lesson.rows(self.index, False)] = 0
        scores[lesson.rows(self.index, True)] = 1
        return scores

    def correction(self, concept: Concept) -> Floats | None:
        """What to multiply each row's probability of the concept by, if it has been corrected."""
        if concept not in self._corrections:
            self._corrections[concept] = None
            for correction, word in self._stamps:
                if correction and _is_a(concept, word):
                    factor, earlier = self._correction(word), self._corrections[concept]
                    self._corrections[concept] = factor if earlier is None else factor * earlier
        return self._corrections[concept]

    def notes(self) -> Iterator[str]:
        for comparison in self._comparisons.values():
            yield from comparison.notes()
        if not (self._exact and all(each.exact for each in self._comparisons.values())):
            yield APPROXIMATE

    def _comparison(self, like: Like) -> Comparison:
        if like not in self._comparisons:
            self._comparisons[like] = Comparison(like, self.index)
        return self._comparisons[like]

    def _correction(self, word: str) -> Floats:
        lesson = self._lesson(word, correction=True)
        odds, _ = scan_all(self.index, lesson.look_alikes())
        factor = 1 - np.float32(lessons.DEMOTION) * sigmoid(odds)
        factor[self._lesson(word, correction=False).rows(self.index, True)] = 1
        factor[lesson.rows(self.index, False)] = 0
        return factor

    def _lesson(self, word: str, correction: bool) -> lessons.Lesson:
        return lessons.lesson(self._stamps.get((correction, word)))

    @cached_property
    def _stamps(self) -> dict[tuple[bool, str], lessons.Stamp]:
        return lessons.stamps()

    def _probed(self, probes: list[Probe]) -> Floats:
        odds, exact = scan_all(self.index, probes)
        self._exact &= exact
        return sigmoid(odds)


def revision() -> frozenset[lessons.Stamp]:
    """Changes whenever a word is taught or corrected. It belongs in the key of any kept result."""
    return frozenset(lessons.stamps().values())


def _is_a(concept: Concept, word: str) -> bool:
    """What is not a dog is not a poodle either."""
    if concept.name == word:
        return True
    broader, labels = current_ontology().concept(word), {*concept.detectors, *concept.narrower}
    if not (broader and labels) or concept.definitions:
        return False
    return labels.issubset(broader.detectors + broader.narrower)

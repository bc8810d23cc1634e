"""Scores that come from comparing vectors: with example pictures, phrases and taught words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce

import numpy as np

from cbir.search.answers import Region
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness import corrections, lessons
from cbir.search.likeness.comparison import Comparison
from cbir.search.likeness.judges import Probe
from cbir.search.likeness.scanning import FAINT, scan, scan_all
from cbir.search.likeness.tables import having_vectors
from cbir.words.store import current_ontology
from indexer.vision.evidence import SPACES
from ontology.entries import TAUGHT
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

    def candidates(self, like: Like, floor: float, photos: int) -> Rows | None:
        """The rows that may reach `floor`, unless it is quicker to judge so many `photos`."""
        return self._comparison(like).candidates(floor, photos)

    def score(
        self, like: Like, rows: Rows, floor: float = 0, prior: Floats | None = None
    ) -> Floats:
        """The probability for each of `rows`; under `floor`, it may be any lower value.

        `prior` is what the rest of the query gives those rows, so that effort goes to the best.
        """
        return self._comparison(like).score(rows, floor, prior)

    def regions(self, like: Like, rows: Rows) -> Iterator[tuple[int, Region]]:
        """The regions that matched, each with its photo's position in `rows`."""
        return self._comparison(like).regions(rows)

    def phrase(self, text: str) -> Floats:
        """For every row of the index, the probability that the words describe it."""
        return self.described([text], np.arange(self.index.size), FAINT)

    def described(
        self, texts: Sequence[str], rows: Rows, floor: float, prior: Floats | None = None
    ) -> Floats:
        """The same by the texts' mean log odds, with `rows`, `floor` and `prior` as in `score`."""
        from indexer.vision import phrases

        def judged(probes: Iterable[phrases.Probe]) -> Floats:
            spaces, weights, biases = zip(*probes, strict=True)
            mean = Probe(spaces[0], np.mean(weights, axis=0), sum(biases) / len(biases))
            scores, exact = scan(self.index, mean, rows, floor, prior)
            self._exact &= exact
            return scores

        best = [phrases.probe(text) for text in texts]
        scores = judged(best)
        if (space := best[0].space) != SPACES["content"]:
            waiting = (self.index.live & ~having_vectors(self.index, space)).take(rows)
            if waiting.any():  # for the study, which gives them the model's vector
                np.copyto(scores, judged(map(phrases.soft_probe, texts)), where=waiting)
        return scores

    def taught(self, label: str) -> Floats:
        """For every row of the index, the probability of the label `taught:<name>`."""
        lesson = self._lesson(label.removeprefix(TAUGHT), correction=False)
        scores = self._probed(lesson.probes(self.index))
        scores[lesson.rows(self.index, False)] = 0
        scores[lesson.rows(self.index, True)] = 1
        return scores

    def correction(self, concept: Concept) -> Floats | None:
        """What to multiply each row's probability of the concept by, if users have judged it."""
        if concept not in self._corrections:
            words = {word for word, meant in self._corrected.items() if _is_a(concept, meant)}
            if (False, concept.name) in self._stamps:
                words.add(concept.name)
            factors = [
                corrections.factors(self.index, self._lesson(word, True), self._lesson(word, False))
                for word in words
            ]
            self._corrections[concept] = reduce(np.minimum, factors) if factors else None
        return self._corrections[concept]

    def notes(self) -> Iterator[str]:
        for like, comparison in self._comparisons.items():
            if comparison.passed_over:
                yield (
                    f"Only the {len(comparison.matches)} photos that look most like the example "
                    f"were searched for the same {like.aspect}."
                )
        if not (self._exact and all(each.exact for each in self._comparisons.values())):
            yield APPROXIMATE

    def _comparison(self, like: Like) -> Comparison:
        if like not in self._comparisons:
            self._comparisons[like] = Comparison(like, self.index)
        return self._comparisons[like]

    def _lesson(self, word: str, correction: bool) -> lessons.Lesson:
        return lessons.lesson(self._stamps.get((correction, word)))

    @cached_property
    def _stamps(self) -> dict[tuple[bool, str], lessons.Stamp]:
        return lessons.stamps()

    @cached_property
    def _corrected(self) -> dict[str, Concept]:
        words = [word for correction, word in self._stamps if correction]
        concepts = map(current_ontology().concept, words) if words else ()
        return {word: concept for word, concept in zip(words, concepts, strict=True) if concept}

    def _probed(self, probes: list[Probe]) -> Floats:
        scores, exact = scan_all(self.index, probes)
        self._exact &= exact
        return scores


def revision() -> frozenset[lessons.Stamp]:
    """Changes whenever a word is taught or corrected. It belongs in the key of any kept result."""
    return frozenset(lessons.stamps().values())


def _is_a(concept: Concept, broader: Concept) -> bool:
    """What is not a dog is not a poodle either."""
    if concept == broader:
        return True
    labels = {*concept.detectors, *concept.narrower}
    if concept.definitions or not labels:
        return False
    return labels.issubset(broader.detectors + broader.narrower)

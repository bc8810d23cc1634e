"""How well a word has been learned, and which photos would teach it most."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cbir.judgements.models import Judgement
from cbir.search import publisher
from cbir.search.likeness import judges, learning, lessons, uploads
from cbir.search.likeness.lessons import Lesson
from cbir.search.likeness.scanning import scan_all
from cbir.search.likeness.tables import having_vectors, vectors_at
from cbir.search.ranking import DEFAULT_CUTOFF
from indexer.models import Photo
from indexer.vision.evidence import SPACES

CONTENT = SPACES["content"]
ALIKE = 0.85  # the cosine above which judging one photo all but settles the other


@dataclass(frozen=True)
class Progress:
    word: str
    positives: int
    negatives: int
    accuracy: float | None  # cross-validated; it takes two examples of each kind


def taught_words() -> list[Progress]:
    return [progress(word) for correction, word in sorted(lessons.stamps()) if not correction]


def progress(word: str) -> Progress:
    lesson = _lesson(word)
    positives = sum(verdict.positive for verdict in lesson.verdicts)
    return Progress(word, positives, len(lesson.verdicts) - positives, _accuracy(lesson))


def proposals(word: str, limit: int) -> list[tuple[Photo, float]]:
    """The unjudged photos that the word is least sure of, no two alike, with their scores."""
    index, lesson = publisher.current(), _lesson(word)
    chances, _ = scan_all(index, lesson.probes(index))
    chances[lesson.rows(index, True)] = chances[lesson.rows(index, False)] = 0
    rows = np.flatnonzero(index.live & (chances > 0) & having_vectors(index, CONTENT))
    if not len(rows):
        return []
    sureness = abs(chances - 0.5)
    rows = np.sort(rows[np.argsort(sureness[rows], kind="stable")[: 3 * limit]])
    order = np.argsort(sureness[rows], kind="stable")
    contents = vectors_at(index, CONTENT, rows)[order]
    repeats = ~learning.novel(contents @ contents.T > ALIKE)
    chosen = rows[order][np.argsort(repeats, kind="stable")[:limit]]
    scores = dict(zip(index.fact("id")[chosen].tolist(), chances[chosen].tolist(), strict=True))
    photos = Photo.objects.in_bulk(scores)
    return [(photos[photo], score) for photo, score in scores.items() if photo in photos]


def photos_of(judgements: Iterable[Judgement]) -> dict[str, int]:
    """By source, the id of a photo that still has the picture."""
    photos = Photo.objects.filter(content__digest__in={each.source for each in judgements})
    return dict(photos.order_by("-id").values_list("content__digest", "id"))


def has_left(judgement: Judgement) -> bool:
    """Whether its picture was a photo of the library's, and no longer is."""
    return not uploads.ID.fullmatch(judgement.source) and not photos_of([judgement])


def _lesson(word: str) -> Lesson:
    return lessons.lesson(lessons.stamps().get((False, word)))


@lru_cache(maxsize=256)
def _accuracy(lesson: Lesson) -> float | None:
    return learning.accuracy(lesson.examples, judges.TAUGHT_PHOTO, DEFAULT_CUTOFF)

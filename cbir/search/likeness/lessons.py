"""What users' judgements of one word come to: probes for the index, and photos that are settled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from cbir.judgements.models import Judgement
from cbir.search.index import vectors
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness import examples, learning
from cbir.search.likeness.judges import REGIONS, TAUGHT_OUTLINE, TAUGHT_PHOTO, Probe
from cbir.search.likeness.learning import Examples
from cbir.search.likeness.tables import vectors_at
from indexer import sql
from indexer.models import Photo
from indexer.vision import heads
from indexer.vision.arrays import unit
from indexer.vision.evidence import REGION_EMBEDDING_SIZE, SPACES
from ontology.tree import Box

if TYPE_CHECKING:
    from PIL import Image

T = TypeVar("T")


class Stamp(NamedTuple):
    """Changes whenever the word's judgements do."""

    correction: bool
    word: str
    size: int
    newest: object


class Verdict(NamedTuple):
    source: str
    positive: bool
    vector: Floats
    region_vector: Floats | None


@dataclass(frozen=True, eq=False)
class Lesson:
    verdicts: list[Verdict]
    _derived: WeakKeyDictionary[Index, dict[object, Any]] = field(default_factory=WeakKeyDictionary)

    @cached_property
    def examples(self) -> Examples:
        return _examples([(each.vector, each.positive) for each in self.verdicts])

    @cached_property
    def _photo_probe(self) -> Probe:
        return learning.fit(SPACES["content"], self.examples, TAUGHT_PHOTO)

    def probes(self, index: Index) -> list[Probe]:
        """A photo shows the word if it is like the examples, or has a region like the outlines."""
        if not any(each.positive for each in self.verdicts):
            return []
        outlines = [(v, yes) for _, yes, _, v in self.verdicts if v is not None]
        if not any(positive for _, positive in outlines):
            return [self._photo_probe]
        rejected = self.rows(index, False)
        by_region = self.derived(index, REGIONS, lambda: _region_probe(outlines, index, rejected))
        return [self._photo_probe, by_region]

    def rows(self, index: Index, positive: bool) -> Rows:
        """The photos that were judged so."""
        return self.derived(index, positive, lambda: index.rows_of(self._photo_ids(positive)))

    def derived(self, index: Index, name: object, work_out: Callable[[], T]) -> T:
        """Kept for as long as both the lesson and the index are."""
        known = self._derived.setdefault(index, {})
        if name not in known:
            known[name] = work_out()
        value: T = known[name]
        return value

    def _photo_ids(self, positive: bool) -> list[int]:
        # One wrong outline says nothing of the rest of a photo.
        sources = {
            each.source
            for each in self.verdicts
            if each.positive == positive and (positive or each.region_vector is None)
        }
        return list(Photo.objects.filter(content__digest__in=sources).values_list("id", flat=True))


UNTAUGHT = Lesson([])


def stamps() -> dict[tuple[bool, str], Stamp]:
    """By whether they are corrections, and by word."""
    rows = sql.rows(
        f"SELECT correction, word, COUNT(*), MAX(created) FROM {Judgement._meta.db_table}"
        " GROUP BY correction, word"
    )
    return {row[:2]: Stamp(*row) for row in rows}


def lesson(stamp: Stamp | None) -> Lesson:
    return _lesson(stamp, version()) if stamp else UNTAUGHT


def version() -> str:
    """Of the models that a judgement's vectors come from."""
    return f"{SPACES['content']} {heads.version('embedding')[:12]}"


def analysed(image: Image.Image, box: Box | None, whole: Floats | None = None) -> dict[str, object]:
    """The fields of a judgement that depend on the models. `whole` saves working it out again."""
    if box or whole is None:
        whole = examples.content_of(examples.cropped(image, box))
    region = examples.outlined(image, box)[:REGION_EMBEDDING_SIZE] if box else np.zeros(0)
    return {
        "version": version(),
        "vector": whole.astype("<f2").tobytes(),
        "region_vector": region.astype("<f2").tobytes(),
    }


@lru_cache(maxsize=256)
def _lesson(stamp: Stamp, current: str) -> Lesson:
    judgements = Judgement.objects.filter(correction=stamp.correction, word=stamp.word)
    for stale in list(judgements.exclude(version=current)):
        fields = analysed(examples.pixels(bytes(stale.picture)), stale.box)
        judgements.filter(id=stale.id).update(**fields)
    rows = judgements.order_by("id").values_list("source", "positive", "vector", "region_vector")
    return Lesson(
        [
            Verdict(source, positive, _vector(vector), _vector(region) if region else None)
            for source, positive, vector, region in rows
        ]
    )


def _vector(data: bytes | memoryview) -> Floats:
    return unit(np.frombuffer(data, "<f2").astype(np.float32))


def _examples(pairs: list[tuple[Floats, bool]]) -> Examples:
    found = np.array([vector for vector, _ in pairs], np.float32, ndmin=2)[: len(pairs)]
    return Examples(found, np.array([positive for _, positive in pairs], bool)).distinct()


def _region_probe(outlines: list[tuple[Floats, bool]], index: Index, rejected: Rows) -> Probe:
    """The regions of rejected photos that it would most have mistaken are examples too."""
    probe = learning.fit(REGIONS, _examples(outlines), TAUGHT_OUTLINE)
    if len(rejected):
        others = vectors_at(index, REGIONS, rejected)[:, :REGION_EMBEDDING_SIZE]
        mistaken = others[np.argsort(-probe(others))[: 2 * len(rejected)]]
        everything = outlines + [(vector, False) for vector in mistaken]
        probe = learning.fit(REGIONS, _examples(everything), TAUGHT_OUTLINE)
    length = sum(vectors.QUALITIES.values())
    return Probe(REGIONS, vectors.padded(probe.weights, length), probe.bias)

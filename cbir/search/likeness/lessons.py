"""What users' judgements of one word come to: probes for the index, and photos that are settled."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.db.models import Count, Max

from cbir.search.index import vectors
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness import examples, learning
from cbir.search.likeness.judges import REGIONS, Probe, by_cosine
from cbir.search.likeness.learning import Examples
from cbir.search.likeness.scanning import vectors_at
from cbir.teaching.models import Judgement
from indexer.models import Photo
from indexer.vision import heads
from indexer.vision.arrays import unit
from indexer.vision.evidence import REGION_EMBEDDING_SIZE, SPACES
from ontology.tree import Box

if TYPE_CHECKING:
    from PIL import Image

# The cosine that gives even odds, and the step in it that multiplies them by e.
PHOTO = 0.5, 0.07
OUTLINE = 0.78, 0.06  # higher than for a search by region: a word should not cry wolf
LOOK_ALIKE = 0.7, 0.04
# The most that a look-alike of a false alarm loses, which leaves a sure hit above the cut-off.
DEMOTION = 0.55


class Stamp(NamedTuple):
    """Changes whenever the word's judgements do."""

    correction: bool
    word: str
    size: int
    newest: datetime


class Verdict(NamedTuple):
    source: str
    positive: bool
    vector: Floats
    region_vector: Floats | None


@dataclass(frozen=True, eq=False)
class Lesson:
    verdicts: list[Verdict]

    @cached_property
    def examples(self) -> Examples:
        return _examples([(each.vector, each.positive) for each in self.verdicts])

    @cached_property
    def _photo_probe(self) -> Probe:
        return learning.fit(SPACES["content"], self.examples, *PHOTO)

    def probes(self, index: Index) -> list[Probe]:
        """A photo shows the word if it is like the examples, or has a region like the outlines."""
        if not any(each.positive for each in self.verdicts):
            return []
        outlines = [(v, yes) for _, yes, _, v in self.verdicts if v is not None]
        if not any(positive for _, positive in outlines):
            return [self._photo_probe]
        if (key := (self, REGIONS)) not in index.cache:
            index.cache[key] = _region_probe(outlines, index, self.rows(index, False))
        return [self._photo_probe, index.cache[key]]

    def look_alikes(self) -> list[Probe]:
        """For corrections: a probe for photos that are much like each false alarm."""
        return [by_cosine(vector, *LOOK_ALIKE) for vector in self.examples.vectors]

    def rows(self, index: Index, positive: bool) -> Rows:
        """The photos that were judged so. One wrong outline says nothing of the rest of a photo."""
        if (key := (self, positive)) not in index.cache:
            sources = {
                each.source
                for each in self.verdicts
                if each.positive == positive and (positive or each.region_vector is None)
            }
            photos = Photo.objects.filter(content__digest__in=sources)
            index.cache[key] = index.rows_of(list(photos.values_list("id", flat=True)))
        rows: Rows = index.cache[key]
        return rows


def stamps() -> dict[tuple[bool, str], Stamp]:
    """By whether they are corrections, and by word."""
    rows = Judgement.objects.values_list("correction", "word").annotate(
        Count("created"), Max("created")
    )
    return {row[:2]: Stamp(*row) for row in rows}


def lesson(stamp: Stamp | None) -> Lesson:
    return _lesson(stamp, version()) if stamp else Lesson([])


def version() -> str:
    """Of the models that a judgement's vectors come from."""
    return f"{SPACES['content']} {heads.version('embedding')[:12]}"


def derived(image: Image.Image, box: Box | None, whole: Floats | None = None) -> dict[str, object]:
    """The fields of a judgement that depend on the models. `whole` saves working it out again."""
    if box or whole is None:
        whole = examples.vectors_of(examples.cropped(image, box))[SPACES["content"]].astype("f4")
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
        fields = derived(examples.pixels(bytes(stale.picture)), stale.box)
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
    probe = learning.fit(REGIONS, _examples(outlines), *OUTLINE)
    if len(rejected):
        others = vectors_at(index, REGIONS, rejected)[:, :REGION_EMBEDDING_SIZE]
        mistaken = others[np.argsort(-probe(others))[: 2 * len(rejected)]]
        everything = outlines + [(vector, False) for vector in mistaken]
        probe = learning.fit(REGIONS, _examples(everything), *OUTLINE)
    unused = sum(vectors.QUALITIES.values()) - REGION_EMBEDDING_SIZE
    return Probe(REGIONS, np.pad(probe.weights, (0, unused)), probe.bias)

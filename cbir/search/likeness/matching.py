"""The same object and the same shape: comparing parts, which is too slow for more than a few."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings

from cbir.search.likeness import examples
from indexer.errors import IndexerError
from indexer.models import Photo
from indexer.vision.matching.result import Box, Circle, Match
from indexer.vision.networks.runtime import side_by_side
from ontology.tree import Aspect, Example

# How many pairs of pictures one search compares.
COMPARISONS = {Aspect.OBJECT: 72, Aspect.SHAPE: 48}


def compare(aspect: Aspect, example: Example, photo: Photo) -> Match:
    """The corresponding parts, placed in the whole of each picture."""
    return _compare(aspect, _prototype(example), example.region, examples.thumbnail_of(photo))


def compare_all(aspect: Aspect, example: Example, ids: list[int]) -> list[Match]:
    files = {}
    for photo in Photo.objects.filter(id__in=ids).select_related("content"):
        with suppress(IndexerError):  # one that cannot be seen now matches nothing
            files[photo.id] = examples.thumbnail_of(photo)
    prototype = _prototype(example)
    _features(aspect, prototype, example.region)  # once, and not by every thread
    matches = side_by_side(
        lambda file: _compare(aspect, prototype, example.region, file),
        files.values(),
        threads=settings.THREADS,
    )
    found = dict(zip(files, matches, strict=True))
    return [found.get(photo, Match()) for photo in ids]


def _prototype(example: Example) -> Path:
    """A box in a small thumbnail would hold too few pixels."""
    return examples.file_of(example.id, "large" if example.region else "small")


@lru_cache(maxsize=4096)
def _compare(aspect: Aspect, prototype: Path, region: Box | None, target: Path) -> Match:
    match: Match = _matcher(aspect).match(
        _features(aspect, prototype, region), _features(aspect, target, None)
    )
    pairs = tuple((_uncropped(own, region), theirs) for own, theirs in match.pairs)
    return Match(match.score, pairs, match.box)


@lru_cache(maxsize=128)
def _features(aspect: Aspect, file: Path, region: Box | None) -> Any:
    return _matcher(aspect).prepare(np.asarray(examples.cropped(examples.pixels(file), region)))


def _matcher(aspect: Aspect) -> Any:
    return import_module(f"indexer.vision.matching.same_{aspect}")


def _uncropped(circle: Circle, region: Box | None) -> Circle:
    (x, y, radius), (x0, y0, x1, y1) = circle, region or (0, 0, 1, 1)
    return x0 + x * (x1 - x0), y0 + y * (y1 - y0), radius * (x1 - x0)

"""The soft match: how likely a photo is to be described by a word that no detector knows."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from indexer.vision import clip, heads
from indexer.vision.arrays import Array
from indexer.vision.evidence import SPACES
from indexer.vision.networks import inference


class Probe(NamedTuple):
    """P = sigmoid(weights @ vector + bias), for the photos' vectors in `space`."""

    space: str
    weights: Array
    bias: float


def probe(text: str) -> Probe:
    return _probe(text, clip.chosen())


@lru_cache(256)
def _probe(text: str, model: clip.Model | None) -> Probe:
    if model:
        return Probe(model.space, *model.probe(text))
    mapped = heads.load("phrases")(inference.text_vector(text))
    return Probe(SPACES["content"], mapped[:-1], float(mapped[-1]))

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
    """That of the open-vocabulary model, if one is set."""
    return _by_model(text, model) if (model := clip.chosen()) else soft_probe(text)


@lru_cache(256)
def soft_probe(text: str) -> Probe:
    mapped = heads.load("phrases")(inference.text_vector(text))
    return Probe(SPACES["content"], mapped[:-1], float(mapped[-1]))


@lru_cache(256)
def _by_model(text: str, model: clip.Model) -> Probe:
    return Probe(model.space, *model.probe(text))

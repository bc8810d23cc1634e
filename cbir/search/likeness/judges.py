"""Functions from stored vectors to the log odds that they are like something.

docs/pictures.md says how each point of even odds was chosen.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import TypeAlias

import numpy as np

from cbir.search.index.columns import Floats
from cbir.search.index.vectors import QUALITIES
from indexer.vision.arrays import unit
from indexer.vision.evidence import SPACES
from ontology.tree import Emphasis

REGIONS = "regions"  # stands where the name of a space would

# The cosine that gives even odds, and the step in it that multiplies them by e.
CONTENT = 0.46, 0.07
REGION_QUALITIES = {
    "content": (0.66, 0.1),
    "colour": (0.96, 0.012),
    "texture": (0.95, 0.015),
    "shape": (0.9, 0.03),
    "position": (0.9, 0.03),
}
# The distance that gives even odds. Halving a distance multiplies the odds by 2 ** SHARPNESS.
REACH = {"colour": 0.3, "texture": 0.1, "layout": 0.2, "sketch": 0.35}
SHARPNESS = 5


@dataclass(frozen=True)
class Probe:
    """A linear judge, which is the kind that FAISS can shortlist for."""

    space: str
    weights: Floats = field(compare=False)
    bias: float
    _identity: bytes = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", np.ascontiguousarray(self.weights, np.float32))
        object.__setattr__(self, "_identity", self.weights.tobytes())

    def __call__(self, vectors: Floats) -> Floats:
        return vectors @ self.weights + np.float32(self.bias)


@dataclass(frozen=True, eq=False)
class Nearness:
    """A judge of the distance to a target, in which each number has its own `importance`."""

    space: str
    target: Floats
    importance: Floats
    reach: float

    def __call__(self, vectors: Floats) -> Floats:
        gaps = vectors - self.target
        squares = np.square(gaps, out=gaps) @ self.importance / np.float32(self.reach**2)
        return np.log(squares + np.float32(0.01)) * np.float32(-SHARPNESS / 2)


Judge: TypeAlias = Probe | Nearness


def by_cosine(target: Floats, even: float, doubt: float) -> Probe:
    return Probe(SPACES["content"], unit(target) / doubt, -even / doubt)


def by_region(target: Floats, emphasis: Emphasis) -> Probe:
    """The mean of each quality's log odds, weighted as asked."""
    asked = asdict(emphasis)
    weights, bias = [], 0.0
    parts = np.split(target, np.cumsum(list(QUALITIES.values()))[:-1])
    for quality, part in zip(QUALITIES, parts, strict=True):
        even, doubt = REGION_QUALITIES[quality]
        scale = asked[quality] / (sum(asked.values()) or 1) / doubt
        weights.append(scale * unit(part))
        bias -= scale * even
    return Probe(REGIONS, np.concatenate(weights), bias)


def by_histogram(aspect: str, target: Floats) -> Nearness:
    return Nearness(SPACES[aspect], unit(target), np.ones_like(target), REACH[aspect])


def by_layout(layouts: Sequence[tuple[Floats, Floats]], weights: Floats) -> Nearness:
    """Each layout is its cells' colours, and how much of each cell is painted."""
    colours, painted = (np.array(each, np.float32) for each in zip(*layouts, strict=True))
    sketched = bool((painted < 1).any())
    painted *= weights[:, None]
    paint = painted.sum(axis=0)
    target = (colours * painted[..., None]).sum(axis=0) / np.maximum(paint, 1e-9)[:, None]
    importance = np.repeat(paint / paint.sum(), 3)
    return Nearness(
        SPACES["layout"], target.ravel(), importance, REACH["sketch" if sketched else "layout"]
    )

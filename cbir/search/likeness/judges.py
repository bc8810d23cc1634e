"""Functions from stored vectors to the log odds that they are like something.

`python -m benchmarks.cutoffs` works out each point of even odds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from cbir.search.index.columns import Floats
from cbir.search.index.vectors import SQUARES, by_quality, interleaved
from indexer.vision.arrays import unit
from indexer.vision.evidence import SPACES
from ontology.tree import Emphasis

REGIONS = "regions"  # stands where the name of a space would

# The cosine that gives even odds, and the step in it that multiplies them by e.
Scale: TypeAlias = tuple[float, float]
CONTENT = 0.44, 0.062
EXPANDED = 0.7, 0.12
LOOK_ALIKE = 0.65, 0.05
TAUGHT_PHOTO = 0.49, 0.048
TAUGHT_OUTLINE = 0.765, 0.084
REGION_QUALITIES = {
    "content": (0.74, 0.105),
    "colour": (0.969, 0.01),
    "texture": (0.98, 0.007),
    "shape": (0.883, 0.039),
    "position": (0.946, 0.018),
}
# The distance that gives even odds. Halving a distance multiplies the odds by 2 ** SHARPNESS.
REACH = {"colour": 0.35, "texture": 0.13, "layout": 0.23, "sketch": 0.22}
SHARPNESS = 5
CODING_ERROR = 0.07  # in a cosine that FAISS estimates: about two standard deviations


@dataclass(frozen=True, eq=False)
class Probe:
    """A linear judge."""

    space: str
    weights: Floats
    bias: float

    def __call__(self, vectors: Floats) -> Floats:
        return self.odds(vectors @ self.weights)

    def odds(self, products: Floats) -> Floats:
        return products + np.float32(self.bias)

    def radius(self, odds: float, best: float) -> float:
        """The product of `weights` and a code, under which a vector will hardly have these odds."""
        return odds - self.bias - self._error

    @cached_property
    def _error(self) -> float:
        return CODING_ERROR * float(np.linalg.norm(self.weights))


@dataclass(frozen=True, eq=False)
class Nearness:
    """A judge of the distance to a target, in which each number has its own `importance`."""

    space: str
    target: Floats
    importance: Floats  # such that a squared distance of 1 gives even odds

    def __call__(self, vectors: Floats) -> Floats:
        gaps = vectors - self.target
        return self._odds(np.square(gaps, out=gaps) @ self.importance)

    @cached_property
    def weights(self) -> Floats:
        """Its product with a vector's code is a constant, less the squared distance."""
        return interleaved(2 * self.importance * self.target, self.importance / -SQUARES)

    def odds(self, products: Floats) -> Floats:
        return self._odds(np.maximum(self.importance @ self.target**2 - products, 0))

    def radius(self, odds: float, best: float) -> float:
        """`best`, the product with the target's own code, stands for a distance of nothing."""
        return best - 1.2 * math.exp(odds * -2 / SHARPNESS)

    @staticmethod
    def _odds(squares: Floats) -> Floats:
        return np.log(squares + np.float32(0.01)) * np.float32(-SHARPNESS / 2)


Judge: TypeAlias = Probe | Nearness


def by_cosine(target: Floats, scale: Scale = CONTENT) -> Probe:
    even, doubt = scale
    return Probe(SPACES["content"], unit(target) / doubt, -even / doubt)


def by_region(target: Floats, emphasis: Emphasis) -> Probe:
    """The mean of each quality's log odds, weighted as asked."""
    asked = asdict(emphasis)
    weights, bias = [], 0.0
    for quality, part in by_quality(target).items():
        even, doubt = REGION_QUALITIES[quality]
        share = asked[quality] / (sum(asked.values()) or 1) / doubt
        weights.append(share * unit(part))
        bias -= share * even
    return Probe(REGIONS, np.concatenate(weights), bias)


def by_histogram(aspect: str, target: Floats) -> Nearness:
    return Nearness(SPACES[aspect], unit(target), np.full_like(target, REACH[aspect] ** -2))


def by_layout(layouts: Sequence[tuple[Floats, Floats]], weights: Floats) -> Nearness:
    """Each layout is its cells' colours, and how much of each cell is painted."""
    colours, painted = (np.array(each, np.float32) for each in zip(*layouts, strict=True))
    sketched = bool((painted < 1).any())
    painted *= weights[:, None]
    paint = painted.sum(axis=0)
    target = (colours * painted[..., None]).sum(axis=0) / np.maximum(paint, 1e-9)[:, None]
    reach = REACH["sketch" if sketched else "layout"]
    return Nearness(SPACES["layout"], target.ravel(), np.repeat(paint / paint.sum(), 3) / reach**2)

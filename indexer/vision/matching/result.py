"""What a matcher says of two photos. Matchers hold a place in a photo as a complex number."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from indexer.vision.arrays import Array

MOST_PAIRS = 24  # more cannot be told apart when drawn

# x and y are fractions of the photo's width and height, and the radius is one of its width.
Circle: TypeAlias = tuple[float, float, float]
Box: TypeAlias = tuple[float, float, float, float]


@dataclass(frozen=True)
class Match:
    score: float = 0.0
    pairs: tuple[tuple[Circle, Circle], ...] = ()  # a part of the prototype, and of the target
    box: Box | None = None  # around the matching parts of the target


@dataclass(frozen=True)
class Parts:
    """Oriented circles in a photo, each with a unit vector that says how it looks."""

    centres: Array  # x + iy, in pixels
    arms: Array  # from the centre to the rim, along the part's orientation
    looks: Array
    width: int
    height: int

    def circles(self, chosen: Array) -> list[Circle]:
        centres = self.centres[chosen] + (0.5 + 0.5j)
        x, y = centres.real / self.width, centres.imag / self.height
        radii = np.abs(self.arms[chosen]) / self.width
        return list(zip(x.tolist(), y.tolist(), radii.tolist(), strict=True))


def matched(score: float, prototype: Parts, own: Array, target: Parts, theirs: Array) -> Match:
    """The match in which the prototype's parts `own` are the target's parts `theirs`."""
    shown = _spread_out(prototype.centres[own])
    pairs = zip(prototype.circles(own[shown]), target.circles(theirs[shown]), strict=True)
    x, y, _ = np.array(target.circles(theirs)).clip(0, 1).T.tolist()
    return Match(min(float(score), 1), tuple(pairs), (min(x), min(y), max(x), max(y)))


def _spread_out(centres: Array) -> Array:
    chosen, gaps = [0], np.abs(centres - centres[0])
    while len(chosen) < MOST_PAIRS and gaps.max() > 0:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.abs(centres - centres[chosen[-1]]))
    return np.array(chosen)

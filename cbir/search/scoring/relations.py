"""How well each relation holds between two regions of a photo.

The region graph is not stored: adjacency, shared boundary and containment are read off the
regions' footprints, with a few bit operations a pair.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.picking import runs
from cbir.search.scoring import soft
from cbir.search.scoring.looks import same_shade
from cbir.search.scoring.regions import Regions
from ontology.tree import Relation

DIRECTION_DOUBT = 0.02  # of the photo's side
RATIO_DOUBT = 0.3  # of the logarithm of the ratio of two areas
NEAR, FAR = 0.08, 0.3  # gaps between boxes, as shares of the photo's side
NEAR_DOUBT = 0.03


@dataclass(frozen=True)
class Pairs:
    subjects: Regions
    others: Regions
    first: Rows  # positions in `subjects`
    second: Rows  # and in `others`

    @classmethod
    def between(cls, subjects: Regions, others: Regions) -> Pairs:
        """Each subject with every different thing of `others` in its photo."""
        each_photo = np.bincount(others.slots, minlength=len(others.rows))
        starts = np.cumsum(each_photo) - each_photo
        second, first = runs(starts.take(subjects.slots), each_photo.take(subjects.slots))
        ids, twins = others.ids.take(second), subjects["twin"].take(first)
        same = subjects.ids.take(first) == ids
        twinned = np.flatnonzero(twins != 0)
        same[twinned] |= twins.take(twinned) == others.index.region_column("twin", ids[twinned])
        if same.any():
            first, second = first[~same], second[~same]
        return cls(subjects, others, first, second)

    def __getitem__(self, column: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.subjects[column].take(self.first, 0), self.others[column].take(self.second, 0)

    def fractions(self, column: str) -> tuple[Floats, Floats]:
        """For boxes, a row for each edge."""
        a, b = self.subjects.fraction(column), self.others.fraction(column)
        return a.T.take(self.first, -1), b.T.take(self.second, -1)

    def strength(self, relations: tuple[Relation, ...]) -> Floats:
        """The belief in the other region, times how well all the relations hold."""
        strength = self.others.belief.take(self.second)
        for relation in relations:
            strength *= RELATIONS[relation](self)
        return strength


def _beyond(pairs: Pairs, axis: int, sign: int) -> Floats:
    a, b = pairs.fractions(f"centre.{axis}")
    return soft.positive(a - b if sign > 0 else b - a, DIRECTION_DOUBT)


def _gap(pairs: Pairs) -> Floats:
    a, b = pairs.fractions("box")
    dx, dy = (np.maximum(a[i] - b[i + 2], b[i] - a[i + 2]).clip(min=0) for i in (0, 1))
    return np.sqrt(dx * dx + dy * dy)


def _log_ratio(pairs: Pairs) -> Floats:
    a, b = map(soft.log_share, pairs.fractions("area"))
    return a - b


def _grown(footprints: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """With the cells next to each footprint added."""
    wide: NDArray[Any] = footprints | footprints << 1 | footprints >> 1
    grown = wide.copy()
    grown[:, 1:] |= wide[:, :-1]
    grown[:, :-1] |= wide[:, 1:]
    return grown


def _cells(footprints: NDArray[np.uint16]) -> Floats:
    return np.bitwise_count(footprints.view(np.uint64)) @ np.ones(4, np.float32)


def _touching(pairs: Pairs) -> Floats:
    # Footprints are coarse, and a box is loose: both must agree.
    a, b = pairs["footprint"]
    meet = np.where(_cells(_grown(a) & b) > 0, np.float32(1), np.float32(0.15))
    return meet * soft.positive(np.float32(0.03) - _gap(pairs), 0.006)


def _inside(pairs: Pairs) -> Floats:
    a, b = pairs.fractions("box")
    shared = (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(min=0).prod(axis=0)
    own, other = ((box[2:] - box[:2]).prod(axis=0) for box in (a, b))
    held = soft.positive(shared / np.maximum(own, 1e-6) - np.float32(0.7), 0.07)
    return held * soft.positive(soft.log_share(other) - soft.log_share(own), RATIO_DOUBT)


def _surrounded(pairs: Pairs) -> Floats:
    a, b = pairs["footprint"]
    rim = _grown(a) & ~a
    return soft.positive(_cells(rim & b) / np.maximum(_cells(rim), 1) - np.float32(0.4), 0.1)


def _similar_content(pairs: Pairs) -> Floats:
    a, b = pairs["embedding"]
    cosine = np.einsum("ij,ij->i", a, b, dtype=np.float32) / np.float32(127**2)
    return soft.positive(cosine - np.float32(0.7), 0.08)


RELATIONS: dict[Relation, Callable[[Pairs], Floats]] = {
    Relation.ABOVE: lambda pairs: _beyond(pairs, axis=1, sign=-1),
    Relation.BELOW: lambda pairs: _beyond(pairs, axis=1, sign=1),
    Relation.LEFT_OF: lambda pairs: _beyond(pairs, axis=0, sign=-1),
    Relation.RIGHT_OF: lambda pairs: _beyond(pairs, axis=0, sign=1),
    Relation.CLOSE_TO: lambda pairs: soft.positive(np.float32(NEAR) - _gap(pairs), NEAR_DOUBT),
    Relation.FAR_FROM: lambda pairs: soft.positive(_gap(pairs) - np.float32(FAR), 0.04),
    Relation.TOUCHING: _touching,
    Relation.INSIDE: _inside,
    Relation.SURROUNDED_BY: _surrounded,
    Relation.LARGER_THAN: lambda pairs: soft.positive(_log_ratio(pairs), RATIO_DOUBT),
    Relation.SMALLER_THAN: lambda pairs: soft.positive(-_log_ratio(pairs), RATIO_DOUBT),
    Relation.SIMILAR_SIZE: lambda pairs: soft.positive(0.45 - np.abs(_log_ratio(pairs)), 0.1),
    Relation.SIMILAR_COLOUR: lambda pairs: same_shade(*pairs["colour"]),
    Relation.SIMILAR_CONTENT: _similar_content,
}

"""Measures of pairs of regions in a photo, and how well they keep a relation's bounds.

The region graph is not stored: adjacency, shared boundary and containment are read off the
regions' footprints, with a few bit operations a pair.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.loops import loop
from cbir.search.index.picking import trues
from cbir.search.scoring import soft
from cbir.search.scoring.looks import colour_distance
from cbir.search.scoring.regions import Regions
from ontology.tree import Bound, Relation


@dataclass(frozen=True)
class Pairs:
    subjects: Regions
    others: Regions
    first: Rows  # positions in `subjects`
    second: Rows  # and in `others`
    _fractions: dict[str, tuple[Floats, Floats]] = field(default_factory=dict, init=False)

    @classmethod
    def between(cls, subjects: Regions, others: Regions) -> Pairs:
        """Each subject with every different thing of `others` in its photo."""
        own, other = (subjects.slots, subjects.ids), (others.slots, others.ids)
        first, second = _pairs(*own, *other, len(others.rows))
        if (twins := subjects["twin"]).any():
            twinned = trues((twins != 0).take(first))
            theirs = others.index.region_column("twin", others.ids.take(second.take(twinned)))
            if len(same := twinned.compress(twins.take(first.take(twinned)) == theirs)):
                first, second = np.delete(first, same), np.delete(second, same)
        return cls(subjects, others, first, second)

    def __getitem__(self, column: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.subjects[column].take(self.first, 0), self.others[column].take(self.second, 0)

    def fractions(self, column: str) -> tuple[Floats, Floats]:
        """For boxes, a row for each edge."""
        if column not in self._fractions:
            a, b = self.subjects.fraction(column), self.others.fraction(column)
            self._fractions[column] = a.T.take(self.first, -1), b.T.take(self.second, -1)
        return self._fractions[column]

    def strength(self, relations: tuple[Relation, ...]) -> Floats:
        """The belief in the other region, times how well all the relations hold."""
        strength = self.others.belief.take(self.second)
        for relation in relations:
            for bound in relation.bounds:
                strength *= self._within(bound)
        return strength

    def _within(self, bound: Bound) -> Floats:
        values, limit = MEASURES[bound.measure](self), np.float32(bound.limit)
        more, less = (values, limit) if bound.over else (limit, values)
        margin = np.subtract(more, less, out=values)  # each measure is a fresh array
        if bound.doubt:
            return soft.positive(margin, bound.doubt)
        return np.where(margin > 0, np.float32(1), np.float32(bound.otherwise))


@loop
def _pairs(
    slots: Rows, ids: Rows, other_slots: Rows, other_ids: Rows, photos: int
) -> tuple[Rows, Rows]:
    starts = np.zeros(photos + 1, np.intp)
    for slot in other_slots:
        starts[slot + 1] += 1
    most = 0
    for slot in slots:
        most += starts[slot + 1]
    for slot in range(photos):
        starts[slot + 1] += starts[slot]
    first, second, kept = np.empty(most, np.intp), np.empty(most, np.intp), 0
    for a, slot in enumerate(slots):
        for b in range(starts[slot], starts[slot + 1]):
            first[kept], second[kept] = a, b
            kept += int(ids[a] != other_ids[b])
    return first[:kept], second[:kept]


def _offset(pairs: Pairs, axis: int) -> Floats:
    a, b = pairs.fractions(f"centre.{axis}")
    return a - b


def _gap(pairs: Pairs) -> Floats:
    a, b = pairs.fractions("box")
    dx, dy = (np.maximum(a[i] - b[i + 2], b[i] - a[i + 2]).clip(min=0) for i in (0, 1))
    return np.sqrt(dx * dx + dy * dy)


def _area_ratio(pairs: Pairs) -> Floats:
    a, b = map(soft.log_share, pairs.fractions("area"))
    return a - b


def _box_ratio(pairs: Pairs) -> Floats:
    a, b = (soft.log_share(_area(box)) for box in pairs.fractions("box"))
    return a - b


def _containment(pairs: Pairs) -> Floats:
    a, b = pairs.fractions("box")
    width, height = (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(min=0)
    return width * height / np.maximum(_area(a), 1e-6)


def _area(box: Floats) -> Floats:
    return (box[2] - box[0]) * (box[3] - box[1])


def _contact(pairs: Pairs) -> Floats:
    a, b = pairs["footprint"]
    return _cells(_grown(a) & b)


def _enclosure(pairs: Pairs) -> Floats:
    a, b = pairs["footprint"]
    rim = _grown(a) & ~a
    return _cells(rim & b) / np.maximum(_cells(rim), 1)


def _grown(footprints: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """With the cells next to each footprint added."""
    wide: NDArray[Any] = footprints | footprints << 1 | footprints >> 1
    grown = wide.copy()
    grown[:, 1:] |= wide[:, :-1]
    grown[:, :-1] |= wide[:, 1:]
    return grown


def _cells(footprints: NDArray[np.uint16]) -> Floats:
    return np.bitwise_count(footprints.view(np.uint64)) @ np.ones(4, np.float32)


def _likeness(pairs: Pairs) -> Floats:
    a, b = pairs["embedding"]
    return np.einsum("ij,ij->i", a, b, dtype=np.float32) / np.float32(127**2)


# What the vocabulary's relations can put bounds on. docs/ontology.md gives the units.
MEASURES: dict[str, Callable[[Pairs], Floats]] = {
    "horizontal offset": lambda pairs: _offset(pairs, axis=0),
    "vertical offset": lambda pairs: _offset(pairs, axis=1),
    "gap": _gap,
    "area ratio": _area_ratio,
    "area mismatch": lambda pairs: np.abs(_area_ratio(pairs)),
    "box ratio": _box_ratio,
    "containment": _containment,
    "contact": _contact,
    "enclosure": _enclosure,
    "colour distance": lambda pairs: colour_distance(*pairs["colour"]),
    "likeness": _likeness,
}

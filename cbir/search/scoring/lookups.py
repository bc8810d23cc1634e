"""The whole-library columns that one search needs, and the photos that they do not rule out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from cbir.search.index.columns import ONE, Fixed, Floats, Rows, from_fixed, to_fixed
from cbir.search.index.picking import trues
from cbir.search.index.scores import strongest
from cbir.search.index.snapshot import Index
from cbir.search.likeness import Likeness
from cbir.search.scoring import metadata
from cbir.search.scoring.witnesses import testimony
from ontology import tree
from ontology.logic import conjuncts
from ontology.tree import And, Block, Concept, Noun, Or, Phrase, Query, Related, Test, Xor

Mask: TypeAlias = NDArray[np.bool_]

MOST_BYTES = 128 * 2**20  # a query of hundreds of words looks some of them up again instead


class Lookups:
    def __init__(self, index: Index, likeness: Likeness) -> None:
        self.index, self.likeness = index, likeness
        self._columns: LRUCache[object, NDArray[Any]] = LRUCache(
            max(MOST_BYTES // (2 * index.size + 1), 4)
        )

    def detected(self, noun: Noun, rows: Rows) -> Floats:
        """What the noun's detectors say, its definitions aside."""
        return from_fixed(self._detected(noun).take(rows))

    def measured(self, measure: str, rows: Rows) -> Floats:
        return from_fixed(self._once(measure, lambda: strongest(self.index, [measure])).take(rows))

    def holds(self, condition: metadata.Condition) -> Mask:
        return self._once(condition, lambda: metadata.holds(condition, self.index))

    def candidates(self, query: Query, floor: float) -> Rows:
        """The photos that show every noun that the query needs. No other can reach `floor`."""
        possible = self._possible(query, floor)
        left = self.index.live if possible is None else possible & self.index.live
        for part in conjuncts(query) if floor else ():
            if isinstance(part, tree.Like):
                alike = self.likeness.candidates(part, floor, int(np.count_nonzero(left)))
                if alike is not None:
                    return alike.compress(left.take(alike))
        return self.index.rows if possible is None else trues(left)

    def _possible(self, node: Query | Test | None, floor: float) -> Mask | None:
        """None rules nothing out."""
        match node:
            case And(parts):
                return _all(self._possible(part, floor) for part in parts)
            case Or(parts) | Xor(parts):
                return _any(self._possible(part, floor) for part in parts)
            case Block(noun, test):
                there = _any(self._ways_to_show(noun, floor)) if noun and floor else None
                return _all([there, self._possible(test, floor)])
            case tree.Count(part, low) if low > 0:
                return self._possible(part, floor)
            case tree.Amount(part) | Related(_, part):
                return self._possible(part, floor)
            case tree.Taken() | tree.Field() | tree.Rating() | tree.Format():
                return self.holds(node)
        return None

    def _ways_to_show(self, noun: Noun, floor: float) -> Iterator[Mask | None]:
        yield self._detected(noun) >= int(floor * ONE)
        for definition in noun.definitions if isinstance(noun, Concept) else ():
            yield self._possible(definition, floor)

    def _detected(self, noun: Noun) -> Fixed:
        if isinstance(noun, Phrase):
            return self._once(noun, lambda: to_fixed(self.likeness.phrase(noun.text)))
        return self._once(noun, lambda: testimony(self.index, self.likeness, noun))

    def _once(self, key: object, column: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if key not in self._columns:
            self._columns[key] = column()
        return self._columns[key]


def _all(masks: Iterable[Mask | None]) -> Mask | None:
    known = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, known) if known else None


def _any(masks: Iterable[Mask | None]) -> Mask | None:
    either = None
    for mask in masks:
        if mask is None:
            return None
        either = mask if either is None else either | mask
    return either

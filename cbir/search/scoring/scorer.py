"""Evaluate a query tree.

`and` multiplies, `or` takes the best part, and a block scores as its best region. None of these
can raise a score, so whatever falls below the cut-off is dropped at once and the rest is exact:
every method takes a `floor`, and may return any lower value for what does not reach it.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness import Likeness
from cbir.search.scoring import counting, looks, soft
from cbir.search.scoring.lookups import Lookups
from cbir.search.scoring.nouns import alternatives, can_be_counted, can_be_placed, subject_of
from cbir.search.scoring.preferring import FAINTEST, preferred, with_sightings
from cbir.search.scoring.regions import Regions, best_of
from cbir.search.scoring.relations import Pairs
from cbir.search.scoring.sighted import sighted
from cbir.search.scoring.witnesses import witnesses
from indexer.vision.evidence import SEGMENT, kind_of
from ontology import tree
from ontology.errors import QueryError
from ontology.tree import And, Block, Concept, Not, Noun, Or, Query, Related, Test, Xor

UNSEEN = 0.0005  # the chance of something that no analyser found worth mentioning
UNPLACED = 0.002  # the share of a noun's probability left to a photo with no region that fits
RANGE_DOUBT = 0.004
MOST_SECONDS = 20  # of processor time; the heaviest everyday query takes under one at a million
IMPOSSIBLE = 1e-30  # anything less is left out, even with no cut-off
STRIDE = 1 << 15  # photos whose regions are in play at once, which bounds the memory of pairs


class Scorer:
    """Scores one query, remembering the nouns that it has looked up."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.likeness = Likeness(index)
        self.lookups = Lookups(index, self.likeness)
        self._deadline = time.thread_time() + MOST_SECONDS

    def candidates(self, query: Query, floor: float) -> Rows:
        """The photos that are worth scoring."""
        return self.lookups.candidates(query, floor if floor > UNPLACED else 0)

    def score(self, query: Query, rows: Rows, floor: float = 0) -> Floats:
        """The probability of the query for each of `rows`, which are in rising order."""
        self._keep_time()
        match query:
            case And(parts):
                return self._all(parts, rows, floor)
            case Or(parts):
                return reduce(np.maximum, (self.score(part, rows, floor) for part in parts))
            case Xor(parts):
                return _just_one(self.score(part, rows) for part in parts)
            case Not(part):
                return 1 - self.score(part, rows)
            case Block(noun, None) if noun:
                return self.presence(noun, rows, floor)
            case Block() | tree.Count() | tree.Amount() if len(rows) > STRIDE:
                strides = np.split(rows, range(STRIDE, len(rows), STRIDE))
                return np.concatenate([self.score(query, some, floor) for some in strides])
            case Block():
                return self._or_unplaced(
                    self.regions(query, rows, floor).best(), query, rows, floor
                )
            case tree.Count() | tree.Amount():
                return self._quantity(query, rows, floor)
            case tree.Range(measure, low, high):
                return soft.within(self.lookups.measured(measure, rows), low, high, RANGE_DOUBT)
            case tree.Like():
                return self.likeness.score(query, rows, floor)
            case tree.Preference():
                return self._all([query], rows, floor)
            case _:
                return self.lookups.holds(query).take(rows).astype(np.float32)

    def presence(self, noun: Noun, rows: Rows, floor: float = 0) -> Floats:
        """The probability that each photo shows the noun at all."""
        scores = self.lookups.detected(noun, rows)
        for definition in noun.definitions if isinstance(noun, Concept) else ():
            np.maximum(scores, self.score(definition, rows, floor), out=scores)
        if floor <= UNSEEN:
            np.maximum(scores, np.float32(UNSEEN), out=scores)
        factors = self._corrections(noun)
        return scores if factors is None else scores * factors.take(rows)

    def regions(
        self, block: Block, rows: Rows, floor: float = 0, distinct: bool = False
    ) -> Regions:
        """The regions that fit a block. If `distinct`, each stands for a different thing."""
        self._keep_time()
        needed = list(_needed(block.test))
        kept = np.arange(len(rows))
        for noun in needed if floor else ():
            kept = kept[self.presence(noun, rows.take(kept), floor) >= floor]
        some = rows.take(kept) if needed else rows
        regions = self._instances(block.noun, some, floor, distinct or bool(needed))
        tests = block.test.parts if isinstance(block.test, And) else [block.test]
        for test in sorted(filter(None, tests), key=lambda test: isinstance(test, Related)):
            regions = regions.weighed(self.fit(test, regions, block.noun, floor), floor)
        if looks.asks_of_pixels(block.test):
            regions = regions.weighed(looks.legibility(regions), floor)
        return regions.widened(rows, kept) if needed else regions

    def fit(self, test: Test, regions: Regions, noun: Noun | None, floor: float = 0) -> Floats:
        """The probability that each region, which is one of `noun`, passes the test."""
        match test:
            case And(parts):
                return reduce(np.multiply, (self.fit(x, regions, noun, floor) for x in parts))
            case Or(parts):
                return reduce(np.maximum, (self.fit(x, regions, noun, floor) for x in parts))
            case Xor(parts):
                return _just_one(self.fit(part, regions, noun) for part in parts)
            case Not(part):
                return 1 - self.fit(part, regions, noun)
            case Related(relations, Block() as other):
                pairs = self.pairs(regions, other, floor)
                return best_of(pairs.strength(relations), pairs.first, len(regions))
            case Related(relations, And(others) | Or(others) as joined):
                each = tuple(Related(relations, other) for other in others)
                spread: Test = And(each) if isinstance(joined, And) else Or(each)
                return self.fit(spread, regions, noun, floor)
            case tree.Largest():
                rivals = self._instances(noun, regions.rows, 0.5, distinct=True)
                largest = best_of(rivals.fraction("area"), rivals.slots, len(regions.rows))
                share = regions.fraction("area") / largest.clip(min=1e-6).take(regions.slots)
                return soft.positive(share - np.float32(0.9), 0.02)
            case _:
                assert not isinstance(test, Related)
                return looks.fit(test, regions)

    def pairs(self, subjects: Regions, other: Block, floor: float = 0) -> Pairs:
        photos = subjects.slots.compress(np.diff(subjects.slots, prepend=-1) > 0)
        others = self.regions(other, subjects.rows.take(photos), floor, distinct=True)
        return Pairs.between(subjects, others.widened(subjects.rows, photos))

    def _keep_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise QueryError("This query takes too long. Ask for fewer relations and counts.")

    def _all(self, parts: Sequence[Query], rows: Rows, floor: float) -> Floats:
        scores, kept = np.ones(len(rows), np.float32), np.arange(len(rows))
        for part in sorted(parts, key=_cost):
            if isinstance(part, tree.Like):  # which shortlists, so it must know who else is ahead
                scores *= self.likeness.score(part, rows.take(kept), floor, prior=scores)
            elif isinstance(part, tree.Preference):
                scores = self._ordered(part, rows.take(kept), scores)
            else:
                scores *= self.score(part, rows.take(kept), floor)
            passed = np.flatnonzero(scores >= max(floor, IMPOSSIBLE))
            scores, kept = scores.take(passed), kept.take(passed)
        return _spread(scores, kept, len(rows))

    def _ordered(self, preference: tree.Preference, rows: Rows, scores: Floats) -> Floats:
        texts = [preference.words, preference.stressed or preference.words]
        fits = self.likeness.described(texts, rows, FAINTEST, prior=scores)
        if sightings := [self.lookups.detected(noun, rows) for noun in preference.sought]:
            fits = with_sightings(fits, sightings)
        return preferred(scores, fits)

    def _quantity(self, query: tree.Count | tree.Amount, rows: Rows, floor: float) -> Floats:
        noun, kept = query.block.noun, np.arange(len(rows))
        if noun and floor and (isinstance(query, tree.Amount) or query.low > 0):
            kept = np.flatnonzero(self.presence(noun, rows, floor) >= floor)
        if noun and not can_be_placed(noun):
            # There is nothing to count or measure, so all that can be said is whether it is there.
            there = self.score(query.block, rows.take(kept))
            few = isinstance(query, tree.Count) and query.low == 0
            return _spread(1 - there if few else there, kept, len(rows))
        regions = self.regions(query.block, rows.take(kept), distinct=True)
        if isinstance(query, tree.Count):
            bare = query.block.test is None
            shown = self.presence(noun, rows.take(kept)) if noun and bare else None
            scores = counting.number_within(regions, query.low, query.high, shown)
        else:
            scores = counting.amount(regions, query.degree, can_be_counted(noun))
        scores = self._or_unplaced(scores, query.block, rows.take(kept), floor)
        return _spread(scores, kept, len(rows))

    def _or_unplaced(self, scores: Floats, block: Block, rows: Rows, floor: float) -> Floats:
        """With no cut-off, a photo that has the right things in the wrong places still ranks."""
        if floor > UNPLACED or not block.noun:
            return scores
        there = (self.presence(noun, rows) for noun in (block.noun, *_needed(block.test)))
        return np.maximum(scores, UNPLACED * reduce(np.multiply, there))

    def _instances(self, noun: Noun | None, rows: Rows, floor: float, distinct: bool) -> Regions:
        """The regions that are the noun. One with no place of its own may be any region."""
        if noun is None:
            return self._anything(rows, floor)
        if not can_be_placed(noun):
            return self._given(self.presence(noun, rows, floor), None, rows, floor)
        assert isinstance(noun, Concept)
        located = witnesses(noun).located
        found = [sighted(self.lookups, noun, rows, floor)] if located else []
        for definition in noun.definitions:
            for part in alternatives(definition):
                if isinstance(part, Block) and (part.noun is None or can_be_placed(part.noun)):
                    found.append(self.regions(part, rows, floor, distinct))
                elif (subject := subject_of(part)) and not (distinct and located):
                    found.append(self._given(self.score(part, rows, floor), subject, rows, floor))
        regions, factors = Regions.union(found), self._corrections(noun)
        if factors is None:
            return regions
        return regions.weighed(factors.take(rows.take(regions.slots)), floor)

    def _corrections(self, noun: Noun) -> Floats | None:
        return self.likeness.correction(noun) if isinstance(noun, Concept) else None

    def _given(self, scores: Floats, block: Block | None, rows: Rows, floor: float) -> Regions:
        """A block's regions, believed only as far as something that holds of their photo."""
        kept = np.flatnonzero(scores >= floor)
        regions = self.regions(block or Block(), rows.take(kept), floor, distinct=True)
        regions = regions.widened(rows, kept)
        return regions.weighed(scores.take(regions.slots), floor)

    def _anything(self, rows: Rows, floor: float) -> Regions:
        labels = [SEGMENT, *(label for label in self.index.labels if kind_of(label) == "stuff")]
        regions = Regions.labelled(self.index, labels, rows, floor)
        # Asked for `red`, people mean a good patch of it.
        prominence = np.sqrt(np.sqrt(regions.fraction("area") * np.float32(2.5))).clip(max=1)
        return regions.weighed(prominence, floor)


def _needed(test: Test | None) -> Iterator[Noun]:
    """The nouns that a photo must show for any of its regions to pass the test."""
    match test:
        case Related(_, Block(noun)) if noun:
            yield noun
        case And(parts):
            for part in parts:
                yield from _needed(part)


def _cost(query: Query) -> int:
    """Cheap and selective conditions go first."""
    match query:
        case Block(_, None) | tree.Taken() | tree.Rating() | tree.Format() | tree.Field():
            return 0
        case Not(part):
            return _cost(part) + 1
        case And(parts) | Or(parts) | Xor(parts):
            return max(map(_cost, parts))
        case tree.Like():
            return 4
        case tree.Preference():  # which must know what all the rest has scored
            return 5
    return 2


def _just_one(parts: Iterator[Floats]) -> Floats:
    one = next(parts)
    none = 1 - one
    for part in parts:
        none, one = none * (1 - part), np.maximum(one * (1 - part), none * part)
    return one


def _spread(values: Floats, positions: Rows, size: int) -> Floats:
    spread = np.zeros(size, np.float32)
    spread[positions] = values
    return spread

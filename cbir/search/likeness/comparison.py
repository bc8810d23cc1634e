"""One `Like` of a query, scored against an index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from cbir.search.answers import Region
from cbir.search.index.columns import Floats, Rows, from_fixed
from cbir.search.index.snapshot import Index
from cbir.search.likeness import cues, matching
from cbir.search.likeness.judges import REGIONS, Judge, Probe
from cbir.search.likeness.scanning import NEVER, best_regions, scan
from indexer.vision.arrays import logit, sigmoid
from indexer.vision.matching.result import Match
from ontology.errors import QueryError
from ontology.tree import Like

UNMATCHED = 0.001  # the share of its likeness left to a photo whose parts did not match


class Comparison:
    def __init__(self, like: Like, index: Index) -> None:
        self.like, self.index = like, index
        self.wanted, self.unwanted = cues.wanted(like), cues.unwanted(like)
        if not (self.wanted or self.unwanted):
            raise QueryError("Every example has a weight of 0. Give one of them some weight.")
        self.by_parts = bool(self.wanted) and like.aspect in matching.COMPARISONS
        self.exact = True

    def score(self, rows: Rows, floor: float) -> Floats:
        scores = self._resemblance(rows, floor)
        if self.by_parts:
            scores *= UNMATCHED
            for at, match in self._matches_among(rows):
                scores[at] = max(scores[at], match.score)
        return self._demoted(scores, rows, floor)

    def regions(self, rows: Rows) -> Iterator[tuple[int, Region]]:
        """What matched in these photos, each with its photo's position in `rows`."""
        if self.by_parts:
            for at, match in self._matches_among(rows):
                if match.box:
                    yield at, Region(f"same {self.like.aspect}", match.score, match.box)
            return
        for judge, _ in self.wanted:
            if isinstance(judge, Probe) and judge.space == REGIONS:
                for row, region, odds in best_regions(self.index, judge, rows):
                    (box,) = from_fixed(self.index.region_column("box", np.array([region])))
                    belief = float(sigmoid(np.array(odds)))
                    yield (
                        int(rows.searchsorted(row)),
                        Region("similar", belief, tuple(box.tolist())),
                    )

    def notes(self) -> Iterator[str]:
        if self.by_parts and len(self._shortlist) < len(self.index.rows):
            yield (
                f"Only the {len(self._shortlist)} photos of the library that look most like the "
                f"example were searched for the same {self.like.aspect}."
            )

    def _resemblance(self, rows: Rows, floor: float) -> Floats:
        """The weighted geometric mean over the cues, so that a photo must answer to them all."""
        total = sum(cue.weight for cue in self.wanted)
        if len(self.wanted) == 1:
            return sigmoid(self._odds(self.wanted[0].judge, rows, floor))
        scores, kept = np.ones(len(rows), np.float32), np.arange(len(rows))
        for judge, weight in self.wanted:
            odds = self._odds(judge, rows.take(kept), floor ** (total / weight))
            scores[kept] *= sigmoid(odds) ** (weight / total)
            dropped = (scores[kept] < floor) | (odds <= NEVER)
            scores[kept[dropped]] = sigmoid(np.array(NEVER))
            kept = kept[~dropped]
        return scores

    def _demoted(self, scores: Floats, rows: Rows, floor: float) -> Floats:
        """A photo loses if it is like an unwanted example, and more so than like the rest."""
        if not self.unwanted:
            return scores
        kept = np.flatnonzero(scores > max(floor * 0.999, 1e-12))
        liked = logit(scores[kept])
        for judge, weight in self.unwanted:
            odds = self._odds(judge, rows.take(kept), 0)
            against = sigmoid(odds) * (sigmoid(odds - liked) if self.wanted else 1)
            scores[kept] *= (1 - against) ** weight
        return scores

    def _odds(self, judge: Judge, rows: Rows, floor: float) -> Floats:
        odds, exact = scan(self.index, judge, rows, floor)
        self.exact &= exact
        return odds

    @cached_property
    def _shortlist(self) -> Rows:
        """The same whatever else is asked, so that paging and refining compare nothing anew."""
        prototypes = sum(example.weight > 0 for example in self.like.examples)
        size = max(matching.COMPARISONS[self.like.aspect] // prototypes, 1)
        rows = self.index.rows
        odds = np.max([self._odds(judge, rows, 0.5) for judge, _ in self.wanted], axis=0)
        best = np.argpartition(-odds, size)[:size] if size < len(rows) else np.arange(len(rows))
        return rows.take(np.sort(best))

    @cached_property
    def _matches(self) -> list[Match]:
        """For each photo of the shortlist, its best match with any example."""
        by_example = [
            matching.compare_rows(self.like.aspect, example, self.index, self._shortlist)
            for example in self.like.examples
            if example.weight > 0
        ]
        return [max(each, key=lambda match: match.score) for each in zip(*by_example, strict=True)]

    def _matches_among(self, rows: Rows) -> Iterator[tuple[int, Match]]:
        places = rows.searchsorted(self._shortlist).tolist()
        for at, row, match in zip(places, self._shortlist, self._matches, strict=True):
            if at < len(rows) and rows[at] == row:
                yield at, match

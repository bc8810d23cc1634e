"""One `Like` of a query, scored against an index."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cbir.search.answers import Region
from cbir.search.index.columns import Floats, Rows, from_fixed
from cbir.search.index.snapshot import Index
from cbir.search.likeness import cues, matching
from cbir.search.likeness.judges import REGIONS, Judge, Probe
from cbir.search.likeness.scanning import FAINT, best_regions, estimated, is_exact, scan
from cbir.search.likeness.tables import Judged
from indexer.vision.arrays import logit, sigmoid
from indexer.vision.matching.result import Match
from ontology.errors import QueryError
from ontology.tree import Like

UNMATCHED = 0.001  # the share of its likeness left to a photo whose parts did not match


class Comparison:
    def __init__(self, like: Like, index: Index) -> None:
        self.like, self.index = like, index
        self.wanted, self.unwanted = cues.wanted(like, index), cues.unwanted(like, index)
        if not (self.wanted or self.unwanted):
            raise QueryError("Every example has a weight of 0. Give one of them some weight.")
        self.by_parts = bool(self.wanted) and like.aspect in matching.COMPARISONS
        self.exact = True
        self.passed_over = False  # whether the shortlist had no room for some photo
        self.matches: dict[int, Match] = {}  # by row, for the photos of the shortlist
        self._prototypes = [example for example in like.examples if example.weight > 0]
        self._estimates: dict[tuple[Judge, float], Judged] = {}
        self._considered = np.zeros(index.size if self.by_parts else 0, bool)

    def candidates(self, floor: float, photos: int) -> Rows | None:
        """The rows that may reach `floor`, unless it is quicker to judge so many `photos`."""
        if self.by_parts or not self.wanted:
            return None
        judge, weight = self.wanted[0]
        if is_exact(self.index, judge, photos):
            return None
        key = judge, self._floor_of(weight, floor)
        self.exact, self._estimates[key] = False, estimated(self.index, *key)
        return self._estimates[key].rows

    def score(self, rows: Rows, floor: float, prior: Floats | None) -> Floats:
        scores = (
            self._matched(rows, prior) if self.by_parts else self._resemblance(rows, floor, prior)
        )
        return self._demoted(scores, rows, floor) if self.unwanted else scores

    def regions(self, rows: Rows) -> Iterator[tuple[int, Region]]:
        """What matched in these photos, each with its photo's position in `rows`."""
        if self.by_parts:
            for at, match in self._matches_among(rows):
                if match.box:
                    yield at, Region(f"same {self.like.aspect}", match.score, match.box)
            return
        for judge, _ in self.wanted:
            if isinstance(judge, Probe) and judge.space == REGIONS:
                for row, region, belief in best_regions(self.index, judge, rows):
                    (box,) = from_fixed(self.index.region_column("box", np.array([region])))
                    similar = Region("similar", belief, tuple(box.tolist()))
                    yield int(rows.searchsorted(row)), similar

    def _resemblance(self, rows: Rows, floor: float, prior: Floats | None) -> Floats:
        """The weighted geometric mean over the cues, so that a photo must answer to them all."""
        if len(self.wanted) == 1:
            return self._scan(self.wanted[0].judge, rows, floor, prior)
        total = sum(cue.weight for cue in self.wanted)
        scores, kept = np.ones(len(rows), np.float32), np.arange(len(rows))
        for judge, weight in self.wanted:
            so_far = (scores if prior is None else scores * prior).take(kept)
            found = self._scan(judge, rows.take(kept), self._floor_of(weight, floor), so_far)
            scores[kept] *= found ** (weight / total)
            kept = kept[scores.take(kept) >= floor]
        return scores

    def _floor_of(self, weight: float, floor: float) -> float:
        """What a cue of this weight must give, for their mean to reach `floor`."""
        return floor ** (sum(cue.weight for cue in self.wanted) / weight)

    def _demoted(self, scores: Floats, rows: Rows, floor: float) -> Floats:
        """A photo loses if it is like an unwanted example, and more so than like the rest."""
        kept = np.flatnonzero(scores >= floor)
        liked = scores.take(kept)
        for judge, weight in self.unwanted:
            against = self._scan(judge, rows.take(kept), FAINT, liked)
            near = np.flatnonzero(against >= FAINT)
            against = against.take(near)
            if self.wanted:
                against *= sigmoid(logit(against) - logit(liked.take(near)))
            scores[kept.take(near)] *= (1 - against) ** weight
        return scores

    def _matched(self, rows: Rows, prior: Floats | None) -> Floats:
        """Parts are compared in the likeliest photos, and the others follow by their likeness."""
        by_cue = np.array([self._scan(judge, rows, 0, prior) for judge, _ in self.wanted])
        # Explaining a page asks again about its photos, and must not lengthen the shortlist.
        fresh = np.flatnonzero(~self._considered.take(rows))
        self._considered[rows] = True
        promise = by_cue if prior is None else by_cue * prior
        self._compare(self._shortlist(rows.take(fresh), promise.take(fresh, axis=1)))
        scores: Floats = UNMATCHED * by_cue.max(axis=0)
        for at, match in self._matches_among(rows):
            scores[at] = max(scores[at], match.score)
        return scores

    def _shortlist(self, rows: Rows, promise: Floats) -> Rows:
        """Each cue's best in turn, since one cue's scores may all be higher than another's."""
        room = max(matching.COMPARISONS[self.like.aspect] // len(self._prototypes), 1)
        if len(rows) <= room:
            return rows
        self.passed_over = True
        best = np.argpartition(-promise, room)[:, :room]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(promise, best, 1)), 1)
        return rows.take(list(dict.fromkeys(best.T.ravel().tolist()))[:room])

    def _compare(self, rows: Rows) -> None:
        ids = self.index.fact("id").take(rows).tolist()
        by_prototype = [matching.compare_all(self.like.aspect, x, ids) for x in self._prototypes]
        for row, *matches in zip(rows.tolist(), *by_prototype, strict=True):
            self.matches[row] = max(matches, key=lambda match: match.score)

    def _matches_among(self, rows: Rows) -> Iterator[tuple[int, Match]]:
        for row, match in self.matches.items():
            if (at := int(rows.searchsorted(row))) < len(rows) and rows[at] == row:
                yield at, match

    def _scan(self, judge: Judge, rows: Rows, floor: float, prior: Floats | None) -> Floats:
        estimates = self._estimates.get((judge, floor))
        scores, exact = scan(self.index, judge, rows, floor, prior, estimates)
        self.exact &= exact
        return scores

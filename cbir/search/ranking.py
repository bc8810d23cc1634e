"""Score every photo, keep those that pass, and put a page of them in order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.picking import trues
from cbir.search.index.snapshot import Index
from cbir.search.scoring.scorer import IMPOSSIBLE, Scorer
from ontology.tree import Query

Sort: TypeAlias = Literal["score", "newest", "oldest"]

DEFAULT_CUTOFF = 0.4


@dataclass(frozen=True)
class Matches:
    index: Index
    rows: Rows
    scores: Floats

    @classmethod
    def of(cls, scorer: Scorer, query: Query | None, cutoff: float) -> Matches:
        """The photos that reach the cut-off. No query asks for all."""
        index = scorer.index
        if query is None or not len(index.rows):
            return cls(index, index.rows, np.ones(len(index.rows), np.float32))
        rows = scorer.candidates(query, cutoff)
        scored = cls(index, rows, scorer.score(query, rows, cutoff))
        passed = scored.scores >= max(cutoff, IMPOSSIBLE)
        return scored if passed.all() else scored.take(trues(passed))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def photo_ids(self) -> list[int]:
        ids: list[int] = self.index.fact("id").take(self.rows).tolist()
        return ids

    def take(self, chosen: Rows) -> Matches:
        return Matches(self.index, self.rows.take(chosen), self.scores.take(chosen))

    def page(self, sort: Sort, offset: int, limit: int) -> Matches:
        """Ties go by id, so that pages neither repeat nor skip a photo. Undated photos are last."""
        end = min(offset + limit, len(self))
        if offset >= end:
            return self.take(np.arange(0))
        if sort == "score":
            keys = -self.scores
        else:
            taken = self.index.fact("taken").take(self.rows)
            undated = taken == np.iinfo(np.int64).min
            keys = np.where(undated, np.inf, -taken if sort == "newest" else taken)
        # One rank at a time, since only then does NumPy use vector instructions.
        leaders = np.partition(keys, end - 1)[:end]
        first, last = np.partition(leaders, offset)[offset], leaders[-1]
        near = np.flatnonzero((keys >= first) & (keys <= last))
        order = np.lexsort((self.index.fact("id").take(self.rows.take(near)), keys.take(near)))
        skipped = int(np.count_nonzero(keys < first))
        return self.take(near.take(order[offset - skipped : end - skipped]))

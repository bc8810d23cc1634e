"""Score every photo, keep those that pass, and put a page of them in order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.scoring.scorer import Scorer
from ontology.tree import Query

Sort: TypeAlias = Literal["score", "newest", "oldest"]

DEFAULT_CUTOFF = 0.4
# Photos are scored this many at a time, which bounds the memory that pairs of regions take.
STRIDE = 1 << 16


@dataclass(frozen=True)
class Matches:
    index: Index
    rows: Rows
    scores: Floats

    @classmethod
    def of(cls, scorer: Scorer, query: Query | None, rows: Rows, cutoff: float) -> Matches:
        """Those of `rows` that reach the cut-off, and are not impossible. No query asks for all."""
        if query is None:
            return cls(scorer.index, rows, np.ones(len(rows), np.float32))
        passed, scores = [rows[:0]], [np.zeros(0, np.float32)]
        for start in range(0, len(rows), STRIDE):
            some = rows[start : start + STRIDE]
            scored = scorer.score(query, some, cutoff)
            kept = np.flatnonzero(scored >= max(cutoff, 1e-30))
            passed.append(some.take(kept))
            scores.append(scored.take(kept))
        return cls(scorer.index, np.concatenate(passed), np.concatenate(scores))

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
        first, last = np.partition(keys, [offset, end - 1])[[offset, end - 1]]
        near = np.flatnonzero((keys >= first) & (keys <= last))
        order = np.lexsort((self.index.fact("id").take(self.rows.take(near)), keys.take(near)))
        skipped = int(np.count_nonzero(keys < first))
        return self.take(near.take(order[offset - skipped : end - skipped]))

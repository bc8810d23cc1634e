"""Pairs of photos that may be copies, found from their vectors without comparing all pairs."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.building import UNDATED
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness.tables import vectors_at, with_vectors
from indexer.vision.evidence import SPACES

NEIGHBOURS = 6  # of each photo; a larger group is joined up through its members
LISTS_FROM = 4096  # photos; fewer go in one list
LISTS_PROBED = 4
BATCH = 8192
# Shrinking a photo moves its content vector and trimming it moves its layout, so all three are
# joined. These weights make a copy stray about equally in each, and never as far as REACH in all.
WEIGHTS = {SPACES["content"]: 1.0, SPACES["colour"]: 3.0, SPACES["layout"]: 0.8}
REACH = 1.3


def suspects(index: Index) -> NDArray[np.int64]:
    """Pairs of photo ids, the most alike first."""
    rows = index.rows
    for space in WEIGHTS:
        rows = with_vectors(index, space, rows)
    if len(rows) < 2:
        return np.zeros((0, 2), np.int64)
    batches = np.array_split(rows, -(-len(rows) // BATCH))
    finder = _finder(index, rows)
    for batch in batches:
        finder.add(_joined(index, batch))
    pairs, gaps = [], []
    for batch in batches:
        own = _joined(index, batch)
        for found in finder.search(own, NEIGHBOURS + 1)[1].T:
            others, places = np.unique(rows[found], return_inverse=True)
            gap = np.linalg.norm(own - _joined(index, others)[places], axis=1)
            near = np.column_stack([batch, rows[found]])
            # Two exposures are not copies. Identical pixels are, even if a date was put right.
            first, second = index.fact("taken")[near].T
            one_time = (first == second) | (first == UNDATED) | (second == UNDATED) | (gap == 0)
            kept = (found >= 0) & (batch != rows[found]) & (gap <= REACH) & one_time
            pairs.append(near[kept])
            gaps.append(gap[kept])
    ids = np.sort(index.fact("id")[np.concatenate(pairs)], axis=1)
    _, once = np.unique(ids[:, 0] << 32 | ids[:, 1], return_index=True)
    return np.asarray(ids[once[np.argsort(np.concatenate(gaps)[once], kind="stable")]])


def _finder(index: Index, rows: Rows) -> Any:
    import faiss

    length = _joined(index, rows[:1]).shape[1]
    if len(rows) < LISTS_FROM:
        return faiss.IndexFlatL2(length)
    lists = int(len(rows) ** 0.5)
    finder = faiss.index_factory(length, f"PCA128,IVF{lists},PQ64x4fs")
    inverted = faiss.extract_index_ivf(finder)
    inverted.nprobe, inverted.cp.niter = LISTS_PROBED, 5
    finder.train(_joined(index, rows[:: max(len(rows) // (40 * lists), 1)]))
    return finder


def _joined(index: Index, rows: Rows) -> Floats:
    return np.hstack([vectors_at(index, space, rows) * weight for space, weight in WEIGHTS.items()])

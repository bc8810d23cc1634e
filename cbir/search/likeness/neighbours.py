"""Pairs of photos that may be copies, found from their vectors without comparing all pairs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.building import UNDATED
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness.tables import having_vectors, vectors_at
from indexer.vision.evidence import SPACES

Pairs: TypeAlias = NDArray[np.int64]  # of photo ids

NO_PAIRS = np.zeros((0, 2), np.int64)
NEIGHBOURS = 6  # of each photo; a larger group is joined up through its members
LISTS_FROM = 4096  # photos; fewer go in one list
LISTS_PROBED = 8
BATCH = 8192
# Shrinking a photo moves its content vector and trimming it moves its layout, so all three are
# joined. These weights make a copy stray about equally in each, and never as far as REACH in all.
WEIGHTS = {SPACES["content"]: 1.0, SPACES["colour"]: 3.0, SPACES["layout"]: 0.8}
REACH = 1.45


def suspects(index: Index) -> Iterator[Pairs]:
    """In batches, which may be empty, of a fraction of a second's work. A pair may come twice."""
    rows = index.rows
    for space in WEIGHTS:
        rows = rows[having_vectors(index, space)[rows]]
    # Photos taken at different times are different exposures, however alike they look.
    taken = index.fact("taken").take(rows)
    _, moments, sharing = np.unique(taken, return_inverse=True, return_counts=True)
    open_to_doubt = rows[(taken == UNDATED) | (sharing.take(moments) > 1)]
    if not len(open_to_doubt):
        return
    if not (taken == UNDATED).any():
        rows = open_to_doubt
    finder = _finder(index, rows)
    for batch in _batches(rows):
        yield NO_PAIRS
        finder.add(_joined(index, batch))
    for batch in _batches(open_to_doubt):
        own = _joined(index, batch)
        _, found = finder.search(own, NEIGHBOURS + 1)
        at, rank = np.nonzero(found >= 0)
        yield _close(index, np.column_stack([batch[at], rows[found[at, rank]]]), own, at)


def _close(index: Index, pairs: Rows, own: Floats, at: Rows) -> Pairs:
    """Those of these pairs of rows that could be copies. `own[at]` are their first vectors."""
    first, second = index.fact("taken")[pairs].T
    one_time = (first == second) | (first == UNDATED) | (second == UNDATED)
    kept = np.flatnonzero(one_time & (pairs[:, 0] != pairs[:, 1]))
    close = [NO_PAIRS]
    for some in _batches(kept):
        others, places = np.unique(pairs[some, 1], return_inverse=True)
        gaps = np.linalg.norm(own[at[some]] - _joined(index, others)[places], axis=1)
        close.append(index.fact("id")[pairs[some[gaps <= REACH]]])
    return np.concatenate(close)


def _finder(index: Index, rows: Rows) -> Any:
    import faiss

    length = _joined(index, rows[:1]).shape[1]
    if len(rows) < LISTS_FROM:
        return faiss.IndexFlatL2(length)
    lists = int(len(rows) ** 0.5)
    finder = faiss.index_factory(length, f"PCAR128,IVF{lists},PQ64x4fs")
    inverted = faiss.extract_index_ivf(finder)
    inverted.nprobe, inverted.cp.niter = LISTS_PROBED, 5
    finder.train(_joined(index, rows[:: max(len(rows) // (40 * lists), 1)]))
    return finder


def _joined(index: Index, rows: Rows) -> Floats:
    return np.hstack([vectors_at(index, space, rows) * weight for space, weight in WEIGHTS.items()])


def _batches(rows: Rows) -> Iterator[Rows]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))

"""Pairs of photos that may be copies, found from their vectors without comparing all pairs."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.building import UNDATED
from cbir.search.index.columns import Floats, Rows
from cbir.search.index.snapshot import Index
from cbir.search.likeness.scanning import vectors_at, with_vectors
from indexer.vision.evidence import SPACES

NEIGHBOURS = 8  # of each photo; a larger group is joined up through its members
LISTS_FROM = 4096  # photos; fewer go in one list
LISTS_PROBED = 4
BATCH = 16_384
# The furthest that a copy strays from its original, in each space.
REACH = {"content": 0.8, "colour": 0.25, "layout": 2.0}


def suspects(index: Index) -> NDArray[np.int64]:
    """Pairs of photo ids, the most alike first."""
    rows = index.rows
    for aspect in REACH:
        rows = with_vectors(index, SPACES[aspect], rows)
    if len(rows) < 2:
        return np.zeros((0, 2), np.int64)
    batches = np.array_split(rows, -(-len(rows) // BATCH))
    finder = _finder(index, rows)
    for batch in batches:
        finder.add(_content(index, batch))
    pairs, gaps = [], []
    for batch in batches:
        _, found = finder.search(_content(index, batch), NEIGHBOURS + 1)
        near = np.column_stack([batch.repeat(NEIGHBOURS + 1), rows[found.ravel()]])
        near = near[(found.ravel() >= 0) & (near[:, 0] != near[:, 1])]
        # The shortest vectors first, since they are the quickest to rule a pair out.
        for aspect in "colour", "layout", "content":
            gap = _gaps(index, aspect, near)
            near, gap = near[gap <= REACH[aspect]], gap[gap <= REACH[aspect]]
        # Two exposures are not copies. Identical pixels are, even if a date was put right.
        first, second = index.fact("taken")[near].T
        kept = (first == second) | (first == UNDATED) | (second == UNDATED) | (gap == 0)
        pairs.append(near[kept])
        gaps.append(gap[kept])
    ids = np.sort(index.fact("id")[np.concatenate(pairs)], axis=1)
    _, once = np.unique(ids[:, 0] << 32 | ids[:, 1], return_index=True)
    return np.asarray(ids[once[np.argsort(np.concatenate(gaps)[once], kind="stable")]])


def _finder(index: Index, rows: Rows) -> Any:
    import faiss

    length = _content(index, rows[:1]).shape[1]
    if len(rows) < LISTS_FROM:
        return faiss.IndexFlatL2(length)
    lists = int(len(rows) ** 0.5)
    finder = faiss.index_factory(length, f"PCA128,IVF{lists},PQ64x4fs")
    inverted = faiss.extract_index_ivf(finder)
    inverted.nprobe, inverted.cp.niter = LISTS_PROBED, 5
    finder.train(_content(index, rows[:: max(len(rows) // (40 * lists), 1)]))
    return finder


def _content(index: Index, rows: Rows) -> Floats:
    return vectors_at(index, SPACES["content"], rows)


def _gaps(index: Index, aspect: str, pairs: Rows) -> Floats:
    gaps = [np.zeros(0, np.float32)]
    for start in range(0, len(pairs), BATCH):
        rows, places = np.unique(pairs[start : start + BATCH], return_inverse=True)
        first, second = vectors_at(index, SPACES[aspect], rows)[places.T]
        gaps.append(np.linalg.norm(first - second, axis=1))
    return np.concatenate(gaps)

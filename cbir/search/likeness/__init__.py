"""Scores that come from comparing vectors: with example photos, or with a phrase's meaning."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats
from cbir.search.index.snapshot import Index
from cbir.search.scoring import soft
from indexer import catalogue
from indexer.vision.evidence import SPACES
from ontology.tree import Like


def score(like: Like, index: Index) -> Floats:
    """For every row of the index, the probability that it is like the examples."""
    weights = {int(example.id): example.weight for example in like.examples}
    space = SPACES["content"]
    target = sum(weights[r.id] * r.findings.vectors[space] for r in catalogue.records(weights))
    return soft.positive(_dot(index, space, target / np.linalg.norm(target)) - 0.4, 0.08)


def phrase(text: str, index: Index) -> Floats:
    from indexer.vision.phrases import probe

    found = probe(text)
    return soft.positive(_dot(index, found.space, found.weights) + found.bias, 1)


def _dot(index: Index, space: str, weights: NDArray[np.floating]) -> Floats:
    products = np.zeros(index.size, np.float32)
    for segment, rows in index:
        if (vectors := segment.columns.get(f"vector.{space}")) is not None:
            products[rows][segment.columns[f"vector.{space}.row"]] = vectors @ weights
    return products

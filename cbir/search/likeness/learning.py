"""A classifier from a handful of examples: logistic regression whose prior is their likeness.

With only positive examples it is a search for photos like them, with a cut-off that already
means something. Each further verdict bends it as far as the evidence warrants.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats
from cbir.search.likeness.judges import Probe, Scale
from indexer.vision.arrays import sigmoid, unit

FREEDOM = 6.0  # the prior's standard deviation, in log odds, at any one example
SHARED = 0.1  # of that variance again moves all photos alike
STEPS = 100
SAME = 0.97  # the cosine above which an example adds nothing to one that is kept
FOLDS = 5


class Examples(NamedTuple):
    vectors: Floats  # of unit length
    positive: NDArray[np.bool_]

    def take(self, chosen: NDArray[np.bool_]) -> Examples:
        return Examples(self.vectors[chosen], self.positive[chosen])

    def distinct(self) -> Examples:
        """Without those that a kept one already matches, so that a burst counts once."""
        same = (self.vectors @ self.vectors.T > SAME) & (self.positive == self.positive[:, None])
        return self.take(novel(same))


def novel(same: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which things match no earlier one that was kept, given which pairs match."""
    kept = np.zeros(len(same), bool)
    for i, matches in enumerate(same):
        kept[i] = not (matches & kept).any()
    return kept


def fit(space: str, examples: Examples, scale: Scale) -> Probe:
    """There must be a positive example. `scale` says what cosine with them is alike."""
    (vectors, positive), (even, doubt) = examples, scale
    prior = np.append(unit(vectors[positive].sum(axis=0)), -even / SHARED**0.5) / doubt
    inputs = np.column_stack([vectors, np.full(len(vectors), SHARED**0.5)])
    # Newton's method with the curvature's upper bound, which never overshoots.
    step = np.linalg.inv(inputs.T @ inputs / 4 + np.eye(len(prior)) / FREEDOM**2)
    weights = prior.copy()
    for _ in range(STEPS):
        misfit = (positive - sigmoid(inputs @ weights)) @ inputs
        weights += step @ (misfit - (weights - prior) / FREEDOM**2)
    return Probe(space, weights[:-1].astype(np.float32), float(weights[-1] * SHARED**0.5))


def accuracy(examples: Examples, scale: Scale, cutoff: float) -> float | None:
    """The share of held-out examples judged rightly, positives and negatives counting equally."""
    positive = examples.positive
    if min(positive.sum(), (~positive).sum()) < 2:
        return None
    folds = np.where(positive, positive.cumsum(), (~positive).cumsum()) % FOLDS
    right = np.zeros(len(positive), bool)
    for fold in np.unique(folds):
        held = folds == fold
        probe = fit("", examples.take(~held), scale)
        right[held] = (sigmoid(probe(examples.vectors[held])) >= cutoff) == positive[held]
    return float(right[positive].mean() + right[~positive].mean()) / 2

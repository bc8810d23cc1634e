"""Small array functions that the analysers share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sigmoid(x: Array) -> Array:
    result: Array = 1 / (1 + np.exp(-np.clip(x, -30, 30)))
    return result


def logit(p: Array) -> Array:
    p = np.clip(p, 1e-5, 1 - 1e-5)
    result: Array = np.log(p / (1 - p))
    return result


def softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    result: Array = powers / powers.sum(axis=-1, keepdims=True)
    return result


def unit(x: Array) -> Array:
    result: Array = x / (np.linalg.norm(x, axis=-1, keepdims=True) + 1e-9)
    return result


def scored(labels: tuple[str, ...], probabilities: Array) -> dict[str, float]:
    """Each label's probability, but for those too small even to rank the tail of a search."""
    return {labels[i]: float(probabilities[i]) for i in np.flatnonzero(probabilities >= 0.002)}


def likeliest(probabilities: Array, most: int) -> Array:
    """The indexes of the regions worth storing, best first."""
    order = np.argsort(-probabilities, kind="stable")[:most]
    return order[probabilities[order] >= 0.03]

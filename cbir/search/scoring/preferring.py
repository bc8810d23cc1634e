"""Puts a query's results in the order that it prefers, and loses none of them."""

from __future__ import annotations

import numpy as np

from cbir.search.index.columns import Floats

KEPT = np.float32(0.4)  # the default cut-off
FAINTEST = 1e-4  # photos that fit the words less than this stay in the order of their scores


def preferred(scores: Floats, fits: Floats) -> Floats:
    """Only the part of a score that is over the default cut-off depends on the fit.

    Most fits are tiny, and their root keeps scores far enough apart to read.
    """
    weights = np.sqrt(np.maximum(fits, np.float32(FAINTEST)))
    lowered: Floats = np.minimum(scores, KEPT + np.maximum(scores - KEPT, 0) * weights)
    return lowered


def with_sightings(fits: Floats, sightings: list[Floats]) -> Floats:
    """A detector that sees a hat is a better guide than meaning, which only fills in behind it."""
    seen = np.mean(sightings, axis=0, dtype=np.float32)
    both: Floats = seen + (1 - seen) * KEPT * fits
    return both

"""A detector that cannot decide between two classes gives one box both. That is still one thing."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from indexer.vision import boxes
from indexer.vision.evidence import Findings

SAME_BOX = 0.88  # intersection over union
FAINTEST = 0.1


def twins(found: Findings) -> NDArray[np.uint8]:
    """For each region, a number that it shares with the others on its box, or 0 if it is alone."""
    numbers = np.zeros(len(found.labels), np.uint8)
    likely = np.flatnonzero(found.regions["probability"] >= FAINTEST).tolist()
    objects = [at for at in likely if found.labels[at].startswith("object:")][:255]
    if len({found.labels[at] for at in objects}) > 1:
        own = found.regions["box"][objects].astype(np.float32)
        same = boxes.overlaps(own[:, None], own) > SAME_BOX
        numbers[objects] = (same.sum(axis=1) > 1) * (same.argmax(axis=1) + 1)
    return numbers

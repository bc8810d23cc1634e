"""From a map of each class's logits to its presence and its connected areas.

Two heads calibrate a map. One gives the probability that the photo shows a class. The other gives
the probability that an area is real if it does.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from indexer.vision.arrays import Array, logit, sigmoid
from indexer.vision.view import View

SMALLEST = 0.003  # of the photo
MOST_OF_A_CLASS = 4
FAINTEST = {False: 0.12, True: 0.04}  # presence that is worth placing, by `studying`
BELONGS = 0.35  # under a half, since a faint neck more often joins two areas than parts them


class Area(NamedTuple):
    column: int  # its class's, in the logits
    mask: Array
    evidence: Array


def presence_evidence(logits: Array) -> Array:
    """A row for each class: how strong and how wide its best places are."""
    ranked = -np.sort(-logits.reshape(-1, logits.shape[-1]), axis=0)
    peaks = [ranked[int(share * len(ranked))] for share in (0, 0.01, 0.03, 0.1)]
    return np.column_stack([*peaks, logit(sigmoid(ranked).mean(axis=0))])


def connected(view: View, logits: Array, classes: Array) -> list[Area]:
    found = []
    for index in classes:
        belief = sigmoid(view.enlarge(logits[..., index]))
        # A doubtful class still has a place, which is wherever it is least doubtful.
        inside = belief >= min(BELONGS, 0.5 * float(belief.max()))
        _, numbers, statistics, _ = cv2.connectedComponentsWithStats(inside.astype(np.uint8))
        shares = statistics[1:, cv2.CC_STAT_AREA] / belief.size
        for rank, i in enumerate(np.argsort(-shares)[:MOST_OF_A_CLASS]):
            if rank and shares[i] < SMALLEST:
                break
            mask = numbers == i + 1
            own = belief[mask]
            strengths = logit(np.array([own.mean(), own.max(), belief.max()]))
            sizes = np.log([shares[i], shares[i] / shares.sum()])
            found.append(Area(index, mask, np.array([*strengths, *sizes, view.studying])))
    return found


def calibrated(view: View, head: str, logits: Array, presence: Array) -> tuple[list[Area], Array]:
    """The areas of the classes that may be present, and the probability of each."""
    found = connected(view, logits, np.flatnonzero(presence >= FAINTEST[view.studying]))
    if not found:
        return [], np.zeros(0)
    real = sigmoid(view.head(head)(np.array([area.evidence for area in found]))[:, 0])
    return found, real * presence[[area.column for area in found]]

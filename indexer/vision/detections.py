"""What DETR sees in a photo over two looks, the second of them in a mirror.

Its mistakes are fickle: a phantom, or a second box on one object, seldom survives the mirror.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from indexer.vision import boxes
from indexer.vision.arrays import Array, softmax
from indexer.vision.labels import COCO_IDS
from indexer.vision.networks.inference import Proposals
from indexer.vision.view import View

SAME_PLACE = 0.3  # intersection over union
DOUBTFUL = 0.1, 0.98  # beliefs that a second look may change


class Look(NamedTuple):
    beliefs: Array  # [layer, query, class]: DETR's own probabilities
    boxes: Array  # [layer, query, 4]
    states: Array  # [query, 256]

    @classmethod
    def of(cls, proposals: Proposals) -> Look:
        outlines = boxes.from_centres(proposals.boxes[..., :2], proposals.boxes[..., 2:])
        return cls(softmax(proposals.logits)[..., COCO_IDS], outlines, proposals.states)

    def leaves_doubt(self) -> bool:
        best = self.beliefs[-1].max(axis=1)
        return bool(((best > DOUBTFUL[0]) & (best < DOUBTFUL[1])).any())


class Detections(NamedTuple):
    """The queries of both looks, those that saw the same thing made one."""

    beliefs: Array  # [look, layer, detection, class], zero for a look that missed it
    drafts: Array  # [look, layer, detection, 4]
    boxes: Array  # [detection, 4]: where the looks agree that it is
    states: Array  # [detection, 256]


def detect(view: View) -> Detections:
    first = Look.of(view.proposals)
    second = Look.of(view.mirrored_proposals) if first.leaves_doubt() else first
    queries, seen = _paired(first, second)
    looks = list(zip((first, second), queries, strict=True))
    beliefs = np.array([look.beliefs[:, own] for look, own in looks]) * seen[:, None, :, None]
    drafts = np.array([look.boxes[:, own] for look, own in looks])
    drafts = np.where(seen[:, None, :, None], drafts, drafts[::-1])
    say = beliefs[:, -1].sum(axis=-1, keepdims=True) + 1e-9
    say /= say.sum(axis=0)
    states = np.array([look.states[own] for look, own in looks])
    return Detections(beliefs, drafts, (say * drafts[:, -1]).sum(axis=0), (say * states).sum(0))


def _paired(first: Look, second: Look) -> tuple[Array, Array]:
    """[look, detection]: each look's query, and whether that look saw the thing at all."""
    overlap = boxes.overlaps(first.boxes[-1, :, None], second.boxes[-1])
    accord = np.sqrt(first.beliefs[-1]) @ np.sqrt(second.beliefs[-1]).T
    pairs = np.array(linear_sum_assignment(overlap * accord * (overlap >= SAME_PLACE), True))
    same = overlap[*pairs] >= SAME_PLACE
    seen = np.hstack([[np.ones_like(same), same], np.array([same, ~same])[:, ~same]])
    return np.hstack([pairs, pairs[:, ~same]]), seen

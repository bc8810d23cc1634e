"""What DETR sees in a photo over two looks: a quick one in a mirror, and one as close as it needs.

Its mistakes are fickle: a phantom, or a second box on one object, seldom survives the mirror.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from indexer.vision import boxes
from indexer.vision.arrays import Array, softmax
from indexer.vision.labels import COCO_IDS
from indexer.vision.networks.inference import Proposals, close_proposals, proposals, quick_proposals
from indexer.vision.view import View

SAME_PLACE = 0.3  # intersection over union
SMALL, SUSPECTED = 0.01, 0.3  # the area and belief of a thing that calls for a close look


class Look(NamedTuple):
    beliefs: Array  # [layer, query, class]: DETR's own probabilities
    boxes: Array  # [layer, query, 4]
    states: Array  # [query, 256]

    @classmethod
    def of(cls, found: Proposals) -> Look:
        outlines = boxes.from_centres(found.boxes[..., :2], found.boxes[..., 2:])
        return cls(softmax(found.logits)[..., COCO_IDS], outlines, found.states)

    def suspects_small_things(self) -> bool:
        suspected = self.beliefs[-1].max(axis=1) > SUSPECTED
        return bool((boxes.areas(self.boxes[-1, suspected]) < SMALL).any())


class Detections(NamedTuple):
    """The queries of both looks, those that saw the same thing made one."""

    beliefs: Array  # [look, layer, detection, class], zero for a look that missed it
    drafts: Array  # [look, layer, detection, 4]
    boxes: Array  # [detection, 4]: where the looks agree that it is
    states: Array  # [detection, 256]


def detect(view: View) -> Detections:
    first = Look.of(view.proposals(quick_proposals))
    closer = close_proposals if first.suspects_small_things() else proposals
    second = Look.of(view.proposals(closer))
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

"""ImageNet's 1,000 classes, each placed by its class activation map."""

from __future__ import annotations

import cv2
import numpy as np

from indexer.vision import boxes
from indexer.vision.arrays import Array, likeliest, scored, softmax, unit
from indexer.vision.evidence import Findings
from indexer.vision.labels import IMAGENET
from indexer.vision.view import View

MOST_SCORES = 40
MOST_REGIONS = 4


def find(view: View) -> Findings:
    belief = softmax(view.class_maps.mean(axis=(0, 1)))
    belief[np.argsort(-belief)[MOST_SCORES:]] = 0
    kept = likeliest(belief, MOST_REGIONS)
    masks = [_locate(view, index) for index in kept]
    described = view.describe(masks, belief[kept], np.array([boxes.around(m) for m in masks]))
    return Findings(("imagenet",), scored(IMAGENET, belief), [IMAGENET[i] for i in kept], described)


def _locate(view: View, index: int) -> Array:
    """A map peaks on the most telling part, so it is spread to the patches that resemble that."""
    rows, columns, _ = view.tokens.patches.shape
    activation = view.class_maps[..., index] - view.class_maps.mean(axis=-1)
    heat = cv2.resize(activation, (columns, rows)).ravel()
    heat = ((heat - heat.min()) / (np.ptp(heat) + 1e-6)) ** 2
    patches = unit(view.tokens.patches).reshape(rows * columns, -1)
    likeness = patches @ (unit(heat @ patches) - unit((heat < 0.1) @ patches))
    belonging = view.enlarge(likeness.reshape(rows, columns))
    inside = belonging >= (belonging.min() + belonging.max()) / 2
    _, numbers = cv2.connectedComponents(inside.astype(np.uint8))
    weights = inside * (view.enlarge(heat.reshape(rows, columns)) + 1e-6)
    return np.equal(numbers, np.bincount(numbers.ravel(), weights.ravel()).argmax())

"""Which pixels of a box are the object's own, so that its colour is not its background's."""

from __future__ import annotations

import numpy as np

from indexer.vision import boxes
from indexer.vision.arrays import Array, sigmoid, unit
from indexer.vision.view import View


def within(view: View, outlines: Array, classes: Array) -> list[Array]:
    """A mask over `view.pixels` for each box: the patches more like its heart than its surround."""
    rows, columns, _ = view.tokens.patches.shape
    patches = unit(view.tokens.patches).reshape(rows * columns, -1)
    cells = boxes.cells(rows, columns)
    height, width, _ = view.pixels.shape
    masks = []
    for box, index in zip(outlines, classes, strict=True):
        radii = boxes.radii(box, rows, columns)
        inside = boxes.intersections(box, cells) * rows * columns
        belief = sigmoid(view.object_logits[..., index])
        heart = inside * np.exp(-2 * radii**2) * (belief + 0.05)
        # Another of its class beside it, as in a herd, is no sample of the background.
        surround = (1 - inside) * np.exp(-radii.clip(1)) * (1.001 - belief)
        contrast = unit(heart.ravel() @ patches) - unit(surround.ravel() @ patches)
        likeness = (patches @ unit(contrast)).reshape(rows, columns)
        own, other = (np.sum(likeness * w) / (w.sum() + 1e-9) for w in (heart, surround))
        belonging = view.enlarge((likeness - other) / max(own - other, 1e-3))
        radii = boxes.radii(box, height, width)
        score = np.where(boxes.covered(box, height, width), belonging - 0.2 * radii**2, -np.inf)
        masks.append(score >= min(0.45, score.max() - 0.2))
    return masks

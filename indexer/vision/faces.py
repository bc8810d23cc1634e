"""Faces, found and counted but never identified.

Each patch says whether it is part of a face, and votes for that face's box. Votes that agree make
a candidate, which a second head verifies.
"""

from __future__ import annotations

import numpy as np

from indexer.vision import boxes
from indexer.vision.arrays import Array, likeliest, scored, sigmoid
from indexer.vision.evidence import MOST_COUNTED, Findings
from indexer.vision.labels import FACE
from indexer.vision.view import View

FAINTEST_VOTE = 0.05
AGREEMENT = 0.3  # intersection over union


def find(view: View) -> Findings:
    outlines, evidence = candidates(view)
    probabilities = sigmoid(view.head("face-instances")(evidence)[:, 0])
    kept = likeliest(probabilities, MOST_COUNTED)
    masks = [boxes.radii(box, *view.pixels.shape[:2]) <= 1 for box in outlines[kept]]
    scores = scored((FACE,), 1 - np.prod(1 - probabilities, keepdims=True))
    described = view.describe(masks, probabilities[kept], outlines[kept])
    return Findings(("face",), scores, [FACE] * len(kept), described)


def neighbourhoods(patches: Array) -> Array:
    """Each patch, and how the patches change across it and down it."""
    padded = np.pad(patches, ((1, 1), (1, 1), (0, 0)), mode="edge")
    across, down = padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]
    return np.concatenate([patches, across, down], axis=-1)


def candidates(view: View) -> tuple[Array, Array]:
    """Boxes, the strongest first, and the evidence for each."""
    rows, columns, _ = view.tokens.patches.shape
    # A vote: a logit, the offset to the centre in face sizes, and the log of the size in patches.
    votes = view.head("faces")(neighbourhoods(view.tokens.patches)).reshape(rows * columns, 5)
    belief, sizes = sigmoid(votes[:, 0]), np.exp(votes[:, 3:].clip(-2, 4)) / (columns, rows)
    cells = boxes.cells(rows, columns).reshape(-1, 4)
    voted = boxes.from_centres((cells[:, :2] + cells[:, 2:]) / 2 + votes[:, 1:3] * sizes, sizes)
    waiting = belief >= min(FAINTEST_VOTE, belief.max())
    outlines, rows_of_evidence = [], []
    while waiting.any():
        seed = int((belief * waiting).argmax())
        agreement = boxes.overlaps(voted[seed], voted) * waiting
        agreement[seed] = 1
        weights = belief * (agreement >= AGREEMENT)
        box = np.average(voted, axis=0, weights=weights * agreement)
        patches = boxes.areas(box) * rows * columns
        unanimity = np.average(boxes.overlaps(box, voted), weights=weights)
        support = np.log([weights.sum(), patches, weights.sum() / patches])
        outlines.append(box)
        rows_of_evidence.append([votes[seed, 0], *support, unanimity])
        waiting &= agreement < AGREEMENT
    evidence = np.array(rows_of_evidence)
    order = np.argsort(-evidence[:, 1])
    found = np.array(outlines)[order]
    return found, np.column_stack([evidence[order], *_company(found)])


def _company(found: Array) -> list[Array]:
    """Whether each box lies in a stronger face, and how large it is beside the strongest."""
    size = boxes.areas(found)
    repeated = np.tril(boxes.intersections(found[:, None], found), -1) / size[:, None]
    return [repeated.max(axis=1), np.log(size / size[0])]

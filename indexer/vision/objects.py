"""Objects with boxes: DETR proposes them, and two heads weigh them against everything else seen.

DETR is overconfident, and often boxes one object twice, which ruins counts. So the first head
gives each candidate the probability of being a real and distinct instance, from its rivals and
from DINOv2's second opinion. The second gives the probability that the photo shows a class at all.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from indexer.vision import boxes, large_objects, silhouettes
from indexer.vision.arrays import Array, likeliest, logit, scored, sigmoid, softmax
from indexer.vision.evidence import Findings
from indexer.vision.labels import COCO_IDS, OBJECTS
from indexer.vision.view import View

FAINTEST = 0.01
MOST_CANDIDATES = 250
MOST_REGIONS = 36


class Candidates(NamedTuple):
    """Pairs of a box and a class, the most confident first."""

    classes: Array
    boxes: Array
    evidence: Array


def find(view: View) -> Findings:
    found = candidates(view)
    probabilities = instance_probabilities(view, found)
    evidence = presence_evidence(view, found, probabilities)
    presence = sigmoid(view.head("object-presence")(evidence)[:, 0])
    probabilities = np.minimum(probabilities, presence[found.classes])
    # A crowd must not use up the places of the few other things in the photo.
    peers = (found.classes[:, None] == found.classes) & (probabilities[:, None] < probabilities)
    kept = likeliest(np.where(peers.sum(axis=1) < 20, probabilities, 0), MOST_REGIONS)
    masks = silhouettes.within(view, found.boxes[kept], found.classes[kept])
    labels = [OBJECTS[index] for index in found.classes[kept]]
    described = view.describe(masks, probabilities[kept], found.boxes[kept])
    return Findings(("object",), scored(OBJECTS, presence), labels, described)


def beliefs(view: View) -> Array:
    """[layer, query, class]: DETR's own probabilities."""
    return softmax(view.proposals.logits)[..., COCO_IDS]


def proposed_boxes(view: View) -> Array:
    """[layer, query, 4]"""
    return boxes.from_centres(view.proposals.boxes[..., :2], view.proposals.boxes[..., 2:])


def candidates(view: View) -> Candidates:
    layers, drafts = beliefs(view), proposed_boxes(view)
    final = layers[-1]
    count = np.clip((final >= FAINTEST).sum(), 1, MOST_CANDIDATES)
    queries, classes = np.unravel_index(np.argsort(-final, axis=None)[:count], final.shape)
    box, belief = drafts[-1, queries], final[queries, classes]
    anything = final[queries].sum(axis=1)
    sides = np.log(box[:, 2:] - box[:, :2] + 1e-3)
    evidence = [
        *logit(layers[:, queries, classes]),
        *logit(np.array([anything, belief / anything, final.max(axis=0)[classes]])),
        *boxes.overlaps(drafts[:-1, queries], box),  # a box that wanders is a guess
        *sides.T,
        np.minimum(box[:, :2], 1 - box[:, 2:]).min(axis=1) < 0.01,
        np.log1p(final.sum(axis=0)[classes]),
        classes == OBJECTS.index("object:person"),
        *_rivalry(box, classes, belief, view.proposals.states[queries]),
        *_second_opinion(view, box, classes),
    ]
    return Candidates(classes, box, np.column_stack(evidence))


def instance_probabilities(view: View, found: Candidates) -> Array:
    return sigmoid(view.head("object-instances")(found.evidence)[:, 0])


def presence_evidence(view: View, found: Candidates, probabilities: Array) -> Array:
    own = (found.classes == np.arange(len(OBJECTS))[:, None]) * probabilities
    layers = beliefs(view)
    best = layers[-1].argmax(axis=0)
    evidence = [
        logit(1 - (1 - own).prod(axis=1)),
        logit(own.max(axis=1)),
        *logit(layers.max(axis=1)),
        np.log(layers[-1].sum(axis=0) + 1e-5),
        np.log(boxes.areas(proposed_boxes(view)[-1, best])),
        *_context(view),
    ]
    return np.column_stack(evidence)


def _rivalry(box: Array, classes: Array, belief: Array, states: Array) -> list[Array]:
    """How far each candidate repeats, or is repeated by, others of its class and of other ones."""
    same = classes[:, None] == classes
    stronger = np.tri(len(box), k=-1, dtype=bool)
    overlap = boxes.overlaps(box[:, None], box)
    within = boxes.intersections(box[:, None], box) / boxes.areas(box)[:, None]
    alike = np.corrcoef(states).reshape(overlap.shape).clip(0) ** 4 * (overlap > 0)
    above, below = (same & stronger) * belief, (same & stronger.T) * belief
    return [
        *((above * measure).max(axis=1) for measure in (overlap, within, within.T, alike)),
        *((below * measure).max(axis=1) for measure in (overlap, within, alike)),
        *(np.log1p((rivals * overlap).sum(axis=1)) for rivals in (above, below)),
        np.log1p(((above + below) * within.T**2).sum(axis=1)),  # a box around a group
        np.log1p(above.sum(axis=1)),
        (~same * belief * overlap**2).max(axis=1),
    ]


def _second_opinion(view: View, box: Array, classes: Array) -> list[Array]:
    rows, columns, _ = view.object_logits.shape
    shares = boxes.intersections(box[:, None], boxes.cells(rows, columns).reshape(-1, 4))
    shares /= shares.sum(axis=1, keepdims=True) + 1e-9
    logits = view.object_logits.reshape(rows * columns, -1).T[classes]
    mean = logit((shares * sigmoid(logits)).sum(axis=1))
    peak = np.where(shares > 0, logits, -12).max(axis=1)
    trust = view.head("context").arrays["familiarity"][classes]
    return [trust * (mean + 2), trust * (peak + 2), *_context(view)[:, classes]]


def _context(view: View) -> Array:
    """DINOv2's view of each class, muted where our heads have seen too few examples to have one."""
    peak, _, _, _, extent, _, surprise, trust = large_objects.presence_evidence(view).T
    return np.array([trust * (peak + 2), trust * (extent + 6), trust * surprise, trust])

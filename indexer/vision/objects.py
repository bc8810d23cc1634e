"""Objects with boxes: DETR proposes them, and two heads weigh them against everything else seen.

DETR is overconfident, and often boxes one object twice, which ruins counts. So the first head
gives each candidate the probability of being a real and distinct instance, from its rivals and
from DINOv2's second opinion. The second gives the probability that the photo shows a class at all.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from indexer.vision import boxes, large_objects, silhouettes, wildlife
from indexer.vision.arrays import Array, likeliest, logit, scored, sigmoid, unit
from indexer.vision.detections import Detections, detect
from indexer.vision.evidence import MOST_COUNTED, Findings
from indexer.vision.labels import OBJECTS
from indexer.vision.view import View

FAINTEST = 0.01
FAINTEST_EXTRA = 0.07  # of a class's second and later boxes: fainter ones only slow a search
MOST_CANDIDATES = 250
MOST_REGIONS = 36


class Candidates(NamedTuple):
    """Pairs of a box and a class, the most confident first."""

    classes: Array
    boxes: Array
    evidence: Array
    contents: Array  # the mean of the patches in each box


def find(view: View) -> Findings:
    seen = detect(view)
    found = candidates(view, seen)
    probabilities = instance_probabilities(view, found)
    evidence = presence_evidence(view, seen, found, probabilities)
    presence = sigmoid(view.head("object-presence")(evidence)[:, 0]) * wildlife.trust(view)
    probabilities = np.minimum(probabilities, presence[found.classes])
    # A crowd must not use up the places of the few other things in the photo.
    ranks = np.argsort(np.argsort(-probabilities, kind="stable"))
    ahead = ((found.classes[:, None] == found.classes) & (ranks[:, None] > ranks)).sum(axis=1)
    worthy = (ahead == 0) | (ahead < MOST_COUNTED) & (probabilities >= FAINTEST_EXTRA)
    kept = likeliest(probabilities * worthy, MOST_REGIONS)
    masks = silhouettes.within(view, found.boxes[kept], found.classes[kept])
    labels = [OBJECTS[index] for index in found.classes[kept]]
    described = view.describe(masks, probabilities[kept], found.boxes[kept])
    return Findings(("object",), scored(OBJECTS, presence), labels, described)


def candidates(view: View, seen: Detections) -> Candidates:
    looks = seen.beliefs[:, -1]
    final = looks.mean(axis=0)
    count = np.clip((final >= FAINTEST).sum(), 1, MOST_CANDIDATES)
    chosen, classes = np.unravel_index(np.argsort(-final, axis=None)[:count], final.shape)
    box, belief = seen.boxes[chosen], final[chosen, classes]
    anything = final[chosen].sum(axis=1)
    shares = _shares(view, box)
    sides = np.log(box[:, 2:] - box[:, :2] + 1e-3)
    # Each look's best word for the place, whether or not another candidate has claimed it.
    nearby = boxes.overlaps(box[:, None], seen.boxes).T ** 0.5 * looks[:, :, classes]
    evidence = [
        *logit(seen.beliefs[:, :, chosen, classes].mean(axis=0)),
        *_least_and_most(logit(looks[:, chosen, classes].clip(1e-3))),
        *_least_and_most(nearby.max(axis=1)),
        *_least_and_most(logit(looks.max(axis=1)[:, classes])),
        *logit(np.array([anything, belief / anything])),
        # A box that wanders is a guess.
        *boxes.overlaps(seen.drafts[:, :, chosen], box).mean(axis=0),
        *sides.T,
        np.minimum(box[:, :2], 1 - box[:, 2:]).min(axis=1) < 0.01,
        np.log1p(final.sum(axis=0)[classes]),
        classes == OBJECTS.index("object:person"),
        *_rivalry(box, classes, belief, seen.states[chosen]),
        *_second_opinion(view, shares, classes),
    ]
    contents = shares @ view.tokens.patches.reshape(shares.shape[1], -1)
    return Candidates(classes, box, np.column_stack(evidence), contents)


def instance_probabilities(view: View, found: Candidates) -> Array:
    return sigmoid(view.head("object-instances")(instance_evidence(view, found))[:, 0])


def instance_evidence(view: View, found: Candidates) -> Array:
    """With how each box resembles its class, any other, and DETR's usual mistakes for its class."""
    head, each = view.head("object-prototypes"), np.arange(len(found.classes))
    looks = unit(head(found.contents))
    likeness = looks @ head.arrays["real"].T
    own = likeness[each, found.classes]
    likeness[each, found.classes] = -1
    mistaken = (looks * head.arrays["mistaken"][found.classes]).sum(axis=1)
    return np.column_stack([found.evidence, own, own - likeness.max(axis=1), mistaken])


def presence_evidence(
    view: View, seen: Detections, found: Candidates, probabilities: Array
) -> Array:
    own = (found.classes == np.arange(len(OBJECTS))[:, None]) * probabilities
    peaks, final = logit(seen.beliefs.max(axis=2)), seen.beliefs[:, -1].mean(axis=0)
    evidence = [
        logit(1 - (1 - own).prod(axis=1)),
        logit(own.max(axis=1)),
        *peaks.mean(axis=0),
        *_least_and_most(peaks[:, -1]),
        np.log(final.sum(axis=0) + 1e-5),
        np.log(boxes.areas(seen.boxes[final.argmax(axis=0)])),
        *_context(view),
    ]
    return np.column_stack(evidence)


def _least_and_most(by_look: Array) -> Array:
    return np.sort(by_look, axis=0)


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


def _shares(view: View, box: Array) -> Array:
    """How much of each box lies in each patch."""
    rows, columns, _ = view.tokens.patches.shape
    shares = boxes.intersections(box[:, None], boxes.cells(rows, columns).reshape(-1, 4))
    return (shares / (shares.sum(axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def _second_opinion(view: View, shares: Array, classes: Array) -> list[Array]:
    logits = view.object_logits.reshape(shares.shape[1], -1).T[classes]
    mean = logit((shares * sigmoid(logits)).sum(axis=1))
    peak = np.where(shares > 0, logits, -12).max(axis=1)
    trust = view.head("context").arrays["familiarity"][classes]
    return [trust * (mean + 2), trust * (peak + 2), *_context(view)[:, classes]]


def _context(view: View) -> Array:
    """DINOv2's view of each class, muted where our heads have seen too few examples to have one."""
    opinions = []
    for each in view, view.reflection:
        peak, _, _, _, extent, _, surprise, trust = large_objects.presence_evidence(each).T
        opinions += [trust * (peak + 2), trust * (extent + 6), trust * surprise]
    return np.array([*opinions, trust])

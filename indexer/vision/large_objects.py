"""The objects that a glance can make out, from DINOv2's patches alone."""

from __future__ import annotations

import numpy as np

from indexer.vision import areas, boxes
from indexer.vision.arrays import Array, likeliest, scored, sigmoid
from indexer.vision.evidence import Findings
from indexer.vision.labels import OBJECTS
from indexer.vision.view import View

MOST_REGIONS = 5


def find(view: View) -> Findings:
    presence = sigmoid(view.head("glance-presence")(presence_evidence(view))[:, 0])
    found, probabilities = areas.calibrated(view, "glance-areas", view.object_logits, presence)
    kept = likeliest(probabilities, MOST_REGIONS)
    masks = [found[i].mask for i in kept]
    outlines = np.array([boxes.around(mask) for mask in masks])
    labels = [OBJECTS[found[i].column] for i in kept]
    described = view.describe(masks, probabilities[kept], outlines)
    return Findings(("object",), scored(OBJECTS, presence), labels, described)


def presence_evidence(view: View) -> Array:
    """A row for each class: what the patches and the whole photo say of it."""
    context = view.head("context")
    belief, usual = context(view.gist), context.arrays["usual"]
    seen = areas.presence_evidence(view.object_logits)
    return np.column_stack([seen, belief, belief - usual, context.arrays["familiarity"]])

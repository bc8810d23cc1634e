"""Sky, grass, water and the other kinds of stuff, and the segments that have no name."""

from __future__ import annotations

import cv2
import numpy as np

from indexer.vision import areas, regions
from indexer.vision.arrays import Array, likeliest, scored, sigmoid
from indexer.vision.evidence import SEGMENT, Findings
from indexer.vision.labels import STUFF
from indexer.vision.view import View

MOST_REGIONS = {False: 7, True: 14}  # by `studying`
MOST_SEGMENTS = 8


def find(view: View) -> Findings:
    presence = sigmoid(view.head("stuff-presence")(presence_evidence(view))[:, 0])
    found, probabilities = areas.calibrated(view, "stuff-areas", logits(view), presence)
    kept = likeliest(probabilities, MOST_REGIONS[view.studying])
    labels = [STUFF[found[i].column] for i in kept]
    described = view.describe([found[i].mask for i in kept], probabilities[kept])
    return Findings(("stuff",), scored(STUFF, presence), labels, described)


def find_segments(view: View) -> Findings:
    numbers = regions.segment(view.pixels)
    largest = np.argsort(-np.bincount(numbers.ravel()))[:MOST_SEGMENTS]
    described = view.describe([numbers == number for number in largest], np.ones(len(largest)))
    return Findings(("segment",), {SEGMENT: 1.0}, [SEGMENT] * len(largest), described)


def logits(view: View) -> Array:
    own = view.surface_logits[..., : len(STUFF)]
    if not view.studying:
        return own
    # Fine patches see the edges, and coarse ones the whole, so they break an area up less.
    rows, columns, _ = own.shape
    coarse = np.ascontiguousarray(logits(view.reflection)[:, ::-1])
    return (own + cv2.resize(coarse, (columns, rows))) / 2


def presence_evidence(view: View) -> Array:
    studying = np.full(len(STUFF), view.studying)
    return np.column_stack([areas.presence_evidence(logits(view)), studying, np.eye(len(STUFF))])

"""DETR knows ten animals, and calls any other one of those: a cheetah is a sure giraffe."""

from __future__ import annotations

import numpy as np

from indexer.vision.arrays import Array, softmax
from indexer.vision.labels import OBJECTS
from indexer.vision.view import View

KNOWN = "bird", "cat", "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe"
ANIMALS = np.isin(OBJECTS, [f"object:{name}" for name in KNOWN])
# ImageNet's first 398 classes are animals. These are none of the ten, from fish to monkeys. Wolves,
# lynxes and hoofed animals are left out, since it takes huskies, cats and sheep for those.
OTHERS = np.r_[0:7, 25:80, 102:127, 147:151, 276:281, 288:294, 298:339, 356:385, 389:398]
UNSURE, SURE = 0.6, 0.95
LEAST_TRUST = 0.2


def trust(view: View) -> Array:
    """For each class of object: 1, or less for animals if ResNet-50 is sure of some other kind."""
    other = softmax(view.class_maps.mean(axis=(0, 1)))[OTHERS].sum()
    return np.where(ANIMALS, np.interp(other, [UNSURE, SURE], [1, LEAST_TRUST]), 1)

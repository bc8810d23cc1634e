"""The heads for stuff and nearness, and the embedding of regions."""

from __future__ import annotations

from itertools import chain

import cv2
import numpy as np
from sklearn.decomposition import PCA

from indexer.vision import areas, stuff
from indexer.vision.arrays import Array
from indexer.vision.evidence import REGION_EMBEDDING_SIZE
from training import fitting, objects, surface_labels
from training.data import Data, Photo, both_views
from training.fitting import Examples, Recipe
from training.pages import pages

WELL_MASKED = "stanford", "coco-stuff", "coco-panoptic"
ROUGH_LABELS = 0.3  # the weight of any other set
PRESENT, ABSENT = 0.02, 0.001  # shares of the photo; what lies between is not judged
SAME_AREA = 0.2  # intersection over union


def masked_photos(data: Data) -> list[Photo]:
    return [photo for photo in data.photos(*WELL_MASKED, "places") if photo.mask_path.exists()]


def train_surfaces(data: Data) -> None:
    grounds = [scene for scene, _ in surface_labels.GROUNDS.values()]
    photos = masked_photos(data) + data.photos("faces", "coco-objects") + pages(data)
    photos += [photo for photo in data.photos("places") if photo.labels["scene"] in grounds]
    random, examples = np.random.default_rng(0), Examples()
    reflections = (photo.view(studying=True).reflection for photo in data.photos(*WELL_MASKED))
    for view in chain(both_views(dict.fromkeys(photos)), reflections):
        rows, columns, _ = view.tokens.patches.shape
        known = surface_labels.labels(view.photo, 4 * rows, 4 * columns)
        known = known[:, ::-1] if view.mirrored else known
        quarters = known.reshape(rows, 2, 2, columns, 2, 2, -1).mean(axis=(2, 5))
        targets = quarters.swapaxes(1, 2).reshape(rows * columns, -1)
        useful = np.flatnonzero(~np.isnan(targets).all(axis=1))
        count, weight = (250, 1) if view.photo.collection in WELL_MASKED else (40, ROUGH_LABELS)
        chosen = random.permutation(useful)[:count]
        patches = view.textured_patches.reshape(rows * columns, -1)
        examples.add(view.photo, patches[chosen], targets[chosen], weight)
    recipe = Recipe(hidden=256, steps=3000, rate=0.003, decay=0.003, dropout=0.2)
    fitting.train(data, "surfaces", examples, recipe)


def train_calibration(data: Data) -> None:
    presence, real = Examples(), Examples()
    for view in both_views(masked_photos(data) + pages(data)):
        known = surface_labels.labels(view.photo, *view.pixels.shape[:2])[..., :-1]
        weight = 1 if view.photo.collection in WELL_MASKED else ROUGH_LABELS
        shown = shows(known)
        judged = ~np.isnan(shown)
        presence.add(view.photo, stuff.presence_evidence(view)[judged], shown[judged], weight)
        for index in np.flatnonzero(shown == 1):
            found = areas.connected(view, stuff.logits(view), np.array([index]))
            masks, evidence = (
                np.array([a.mask for a in found]),
                np.array([a.evidence for a in found]),
            )
            judged = np.array([np.isnan(known[mask, index]).mean() < 0.5 for mask in masks])
            real.add(view.photo, evidence[judged], _real(masks, known[..., index])[judged], weight)
    fitting.train(data, "stuff-presence", presence, Recipe(hidden=8, decay=3e-4))
    fitting.train(data, "stuff-areas", real, Recipe(hidden=8, decay=3e-4))


def _real(masks: Array, known: Array) -> Array:
    """Which masks are the first to claim a connected area that is large enough to notice."""
    count, numbers = cv2.connectedComponents((known == 1).astype(np.uint8))
    sizes = np.bincount(numbers.ravel())
    shared = np.array([np.bincount(numbers[mask], minlength=count) for mask in masks])
    overlaps = shared / (sizes + masks.sum(axis=(1, 2))[:, None] - shared)
    return objects.matched((overlaps * (sizes >= PRESENT * known.size))[:, 1:], SAME_AREA)


def shows(known: Array) -> Array:
    """For each kind, whether a photo with these pixel labels shows it: 1, 0 or NaN."""
    share, unknown = (known == 1).mean(axis=(0, 1)), np.isnan(known).mean(axis=(0, 1))
    verdict = np.select([share >= PRESENT, share <= ABSENT], [1, 0], np.nan)
    return np.where(unknown < 0.25, verdict, np.nan)


def train_embedding(data: Data) -> None:
    """The main axes of patches pooled over small blocks, which stand in for regions."""
    blocks = []
    for photo in data.photos(*WELL_MASKED, "coco-objects"):
        patches = photo.view(studying=False).tokens.patches
        blocks += [patches[y : y + 2, x : x + 2].mean(axis=(0, 1)) for y in (1, 4) for x in (1, 4)]
    axes = PCA(REGION_EMBEDDING_SIZE, svd_solver="covariance_eigh").fit(np.array(blocks))
    linear = axes.components_.T / axes.explained_variance_**0.25
    fitting.publish(data, "embedding", lambda _: {"linear": linear, "bias": -axes.mean_ @ linear})

"""The heads for objects: on patches, on the whole photo, and those that calibrate the rest."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from indexer.vision import areas, boxes, detections, large_objects, objects
from indexer.vision.arrays import Array, unit
from indexer.vision.labels import OBJECTS
from indexer.vision.networks import inference
from training import fitting
from training.data import Data, HeldOutView, Photo, both_views
from training.derived import close_ups
from training.fitting import Examples, Recipe

PERSON = OBJECTS.index("object:person")
SAME_INSTANCE = 0.35  # intersection over union; counts and places forgive a loose box
TINY = 0.003  # of the photo: an object that a search may show or leave out
WITHOUT_PEOPLE = 5  # the weight of such a photo, since the sets have far fewer than a library


class Truth(NamedTuple):
    classes: Array
    boxes: Array
    doubtful: Array  # by class: the photo may hold more of it than these

    def shows(self) -> Array:
        """For each class: 1, 0, or NaN if it is doubtful or only tiny."""
        verdict = np.where(self.doubtful, np.nan, 0)
        verdict[self.classes] = np.nan
        verdict[self.classes[boxes.areas(self.boxes) >= TINY]] = 1
        return verdict


@cache
def truth(photo: Photo) -> Truth:
    """Its labelled boxes, or else those that DETR is sure of (model-labelled)."""
    if photo.collection == "coco-objects":
        names, outlines = photo.boxes()
        classes = np.array([OBJECTS.index(f"object:{name}") for name in names], int)
        return Truth(classes, outlines, np.zeros(len(OBJECTS), bool))
    look = detections.Look.of(photo.view(studying=True).proposals(inference.close_proposals))
    belief = look.beliefs[-1]
    queries, classes = np.nonzero(belief > 0.93)
    doubtful = ((belief > 0.3) & (belief <= 0.93)).any(axis=0)
    return Truth(classes, look.boxes[-1, queries], doubtful)


def photos_without_boxes(data: Data) -> list[Photo]:
    """Every labelled photo has people in it, so these show the heads the rest of the world."""
    places = [photo for photo in data.photos("places") if photo.mask_path.exists()]
    return data.photos("coco-stuff", "coco-panoptic") + data.photos("stanford")[:200] + places[::3]


def _photos(data: Data) -> list[Photo]:
    return data.photos("coco-objects") + photos_without_boxes(data)


def _views(data: Data) -> Iterator[HeldOutView]:
    yield from both_views(_photos(data))
    yield from (photo.view(studying=False) for photo in close_ups(data))


def train_patches(data: Data) -> None:
    classes = np.concatenate([truth(photo).classes for photo in _photos(data)])
    instances = np.bincount(classes, minlength=len(OBJECTS))
    rarity = np.sqrt(instances.max() / (instances + 20))
    random, examples = np.random.default_rng(0), Examples()
    for view in _views(data):
        rows, columns, _ = view.tokens.patches.shape
        targets, interest = _patch_targets(truth(view.photo), rows, columns, rarity)
        count = min(80 if "boxes" in view.photo.labels else 40, rows * columns // 2)
        chosen = random.choice(rows * columns, count, p=interest / interest.sum())
        patches = view.tokens.patches.reshape(rows * columns, -1)
        examples.add(view.photo, patches[chosen], targets[chosen])
    recipe = Recipe(hidden=384, steps=3500, rate=0.003, decay=3e-4, dropout=0.3)
    fitting.train(data, "objects", examples, recipe)


def _patch_targets(known: Truth, rows: int, columns: int, rarity: Array) -> tuple[Array, Array]:
    """Each patch's classes, and how often to draw it: more for small and rare objects."""
    cells = boxes.cells(rows, columns).reshape(-1, 4)
    targets = np.tile(np.where(known.doubtful, np.nan, 0), (len(cells), 1))
    interest = np.ones(len(cells))
    for index, box in zip(known.classes, known.boxes, strict=True):
        shares = boxes.intersections(box, cells)
        heart = (boxes.radii(box, rows, columns).ravel() < 0.8) & (shares > 0.5 * shares.max())
        heart[shares.argmax()] |= not heart.any()
        rim = (shares > 0.25 * shares.max()) & (targets[:, index] != 1)
        targets[rim, index] = np.nan
        targets[heart, index] = 1
        interest[heart] += rarity[index] / np.sqrt(heart.sum())
    return targets, interest


def train_context(data: Data) -> None:
    examples = Examples()
    for view in _views(data):
        examples.add(view.photo, view.gist[None], truth(view.photo).shows())
    gists, shown, weights, folds = examples.arrays()

    def fit(fold: int | None) -> dict[str, Array]:
        used = folds != fold
        recipe = Recipe(steps=600, batch=256, rate=0.001, decay=0.1)
        arrays = fitting.fit(gists, shown, weights * used, recipe)
        usual = gists[used].mean(axis=0, dtype=float) @ arrays["linear"] + arrays["bias"]
        photos = sum(truth(photo).shows() == 1 for photo in _photos(data) if photo.fold != fold)
        return arrays | {"usual": usual, "familiarity": photos / (photos + 15)}

    fitting.publish(data, "context", fit)


def train_glance(data: Data) -> None:
    presence, real = Examples(), Examples()
    for photo in _photos(data) + close_ups(data)[::3]:
        view, known = photo.view(studying=False), truth(photo)
        shown = known.shows()
        judged, weights = ~np.isnan(shown), np.ones(len(OBJECTS))
        weights[PERSON] = 1 if shown[PERSON] else WITHOUT_PEOPLE
        evidence = large_objects.presence_evidence(view)
        presence.add(photo, evidence[judged], shown[judged], weights[judged])
        for area in areas.connected(view, view.object_logits, np.flatnonzero(shown == 1)):
            own = known.boxes[known.classes == area.column]
            hit = boxes.overlaps(boxes.around(area.mask), own).max(keepdims=True) > 0.1
            real.add(photo, area.evidence[None], hit)
    fitting.train(data, "glance-presence", presence, Recipe(hidden=16, batch=2048, decay=3e-5))
    fitting.train(data, "glance-areas", real, Recipe(hidden=8, decay=3e-4))


def train_prototypes(data: Data) -> None:
    """For each class, the mean look of DETR's right boxes and of its wrong ones, once whitened."""
    examples = Examples()
    for photo in data.photos("coco-objects"):
        view = photo.view(studying=True)
        found = objects.candidates(view, detections.detect(view))
        right = _overlaps(found, truth(photo)).max(axis=1, initial=0) > 0.5
        examples.add(photo, found.contents, np.c_[found.classes, right])
    contents, targets, _, folds = examples.arrays()
    members, right = np.arange(len(OBJECTS))[:, None] == targets[:, 0], targets[:, 1]
    mean = contents.mean(axis=0, dtype=np.float32)
    variances, axes = np.linalg.eigh(np.cov(contents[::5].T))
    linear = (axes / np.sqrt(variances + variances.mean())).astype(np.float32)
    looks = unit((contents - mean) @ linear)

    def fit(fold: int | None) -> dict[str, Array]:
        real, mistaken = (unit((members & (folds != fold) & (right == x)) @ looks) for x in (1, 0))
        return {"linear": linear, "bias": -mean @ linear, "real": real, "mistaken": mistaken}

    fitting.publish(data, "object-prototypes", fit)


def _overlaps(found: objects.Candidates, known: Truth) -> Array:
    """Of each candidate with each true box of its class."""
    same_class = found.classes[:, None] == known.classes
    return boxes.overlaps(found.boxes[:, None], known.boxes) * same_class


def train_fusion(data: Data) -> None:
    photos, instances, presence = data.photos("coco-objects"), Examples(), Examples()
    for photo in photos:
        view = photo.view(studying=True)
        found = objects.candidates(view, detections.detect(view))
        real = matched(_overlaps(found, truth(photo)))
        weights = np.where(found.classes == PERSON, 0.5, 1)
        instances.add(photo, objects.instance_evidence(view, found), real, weights)
    recipe = Recipe(hidden=96, steps=5000, batch=1024, decay=1e-4)
    fitting.train(data, "object-instances", instances, recipe)
    for photo in photos:
        view, shown = photo.view(studying=True), truth(photo).shows()
        seen = detections.detect(view)
        found = objects.candidates(view, seen)
        probabilities = objects.instance_probabilities(view, found)
        evidence = objects.presence_evidence(view, seen, found, probabilities)
        shown[PERSON] = np.nan  # always there in this set, so it would teach blind faith
        presence.add(photo, evidence[~np.isnan(shown)], shown[~np.isnan(shown)])
    fitting.train(
        data, "object-presence", presence, Recipe(hidden=16, steps=2500, batch=2048, decay=2e-5)
    )


def matched(overlaps: Array, least: float = SAME_INSTANCE) -> Array:
    """Which candidates (rows, the strongest first) are the first to claim a true box (columns)."""
    real, free = np.zeros(len(overlaps), bool), np.ones(overlaps.shape[1], bool)
    for i, row in enumerate(overlaps):
        if np.max(row * free, initial=0) >= least:
            real[i], free[(row * free).argmax()] = True, False
    return real

"""The heads for faces."""

from __future__ import annotations

import numpy as np
from torch import Tensor

from indexer.vision import boxes, faces
from indexer.vision.arrays import Array
from training import fitting, objects
from training.data import Data, Photo
from training.derived import Collage, mosaics
from training.fitting import Examples, Recipe


def faceless(data: Data) -> list[Photo]:
    photos = objects.photos_without_boxes(data)
    truths = zip(photos, map(objects.truth, photos), strict=True)
    return [photo for photo, truth in truths if truth.shows()[objects.PERSON] == 0]


def train(data: Data) -> None:
    random, votes, instances = np.random.default_rng(0), Examples(), Examples()
    for photo in (
        data.photos("faces") + mosaics(data) + faceless(data) + data.photos("coco-objects")
    ):
        patches = photo.view(studying=True).tokens.patches
        targets, interest = _targets(photo, *patches.shape[:2])
        count = 150 if photo.collection == "faces" else 12
        chosen = random.choice(len(targets), count, p=interest / interest.sum())
        inputs = faces.neighbourhoods(patches).reshape(len(targets), -1)
        votes.add(photo, inputs[chosen], targets[chosen])
    recipe = Recipe(hidden=128, steps=2500, batch=256, rate=0.001, decay=0.001, loss=_loss)
    fitting.train(data, "faces", votes, recipe)
    for photo in data.photos("faces") + mosaics(data) + faceless(data):
        found, evidence = faces.candidates(photo.view(studying=True))
        real = objects.matched(boxes.overlaps(found[:, None], photo.boxes()[1]))
        instances.add(photo, evidence, real, 0.3 if isinstance(photo, Collage) else 1)
    fitting.train(data, "face-instances", instances, Recipe(hidden=12, decay=5e-4))


def _targets(photo: Photo, rows: int, columns: int) -> tuple[Array, Array]:
    """The vote that each patch should cast, and how often to draw it."""
    cells = boxes.cells(rows, columns).reshape(-1, 4)
    centres = (cells[:, :2] + cells[:, 2:]) / 2
    targets, interest = np.full((len(cells), 5), np.nan), np.ones(len(cells))
    targets[:, 0] = 0
    names, outlines = photo.boxes()
    for i in np.argsort(-boxes.areas(outlines)):
        box, size = outlines[i], outlines[i, 2:] - outlines[i, :2]
        radii = boxes.radii(box, rows, columns).ravel()
        if names[i] == "person":  # COCO does not say where their faces are
            targets[boxes.intersections(box, cells) > 0, 0] = np.nan
        elif names[i] != "face":
            interest[radii < 1] += 3  # a dog's face is not one
        else:
            inside = radii <= max(0.8, radii.min())
            targets[(radii < 1.1) & (targets[:, 0] == 0), 0] = np.nan
            targets[inside, 0] = 1
            targets[inside, 1:3] = ((box[:2] + box[2:]) / 2 - centres[inside]) / size
            targets[inside, 3:] = np.log(size * (columns, rows))
            interest[radii < 2] += 1
            interest[inside] += 20 / np.sqrt(inside.sum())
    return targets, np.where(np.isnan(targets[:, 0]), 1e-6, interest)


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    misses = (outputs[:, 1:] - targets[:, 1:].nan_to_num()).abs() * ~targets[:, 1:].isnan()
    placing = 3 * misses[:, :2].sum(dim=1) + misses[:, 2:].sum(dim=1)
    return fitting.yes_or_no(outputs[:, :1], targets[:, :1]) + placing

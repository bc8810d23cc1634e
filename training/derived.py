"""Photos made from the labelled ones, to show the heads what the sets have too little of."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from indexer.vision import boxes
from indexer.vision.arrays import Array
from training.data import FOLDS, Data, Photo

MOSAICS_A_FOLD = 60
CLOSE_UPS_A_CLASS = 50
NARROWEST = 0.25  # of the photo's side; anything closer is a blur


@dataclass(frozen=True, eq=False)
class Collage(Photo):
    """Mirrored parts of photos of one fold, side by side on a square grid."""

    parts: tuple[tuple[Photo, Array], ...] = ()  # each a photo, and the window on it
    size: tuple[int, int] = (600, 600)

    @property
    def fold(self) -> int:
        return self.parts[0][0].fold

    def image(self) -> Image.Image:
        canvas = Image.new("RGB", self.size)
        for (photo, window), cell in zip(self.parts, self._cells(), strict=True):
            x0, y0, x1, y1 = np.rint(cell * (self.size * 2)).astype(int).tolist()
            whole = photo.image()
            part = whole.resize((x1 - x0, y1 - y0), box=tuple(window * (whole.size * 2)))
            canvas.paste(ImageOps.mirror(part), (x0, y0))
        return canvas

    def boxes(self) -> tuple[list[str], Array]:
        names, placed = [], []
        for (photo, window), cell in zip(self.parts, self._cells(), strict=True):
            for name, box in zip(*photo.boxes(), strict=True):
                shared = boxes.intersections(box, window)
                if shared > 0.2 * min(boxes.areas(box), boxes.areas(window)):
                    corners = (box.reshape(2, 2) - window[:2]) / (window[2:] - window[:2])
                    (x0, y0), (x1, y1) = corners.clip(0, 1)
                    mirrored = np.array([[1 - x1, y0], [1 - x0, y1]])
                    names.append(name)
                    placed.append(mirrored * (cell[2:] - cell[:2]) + cell[:2])
        return names, np.reshape(placed, (-1, 4))

    def _cells(self) -> Array:
        side = round(len(self.parts) ** 0.5)
        return boxes.cells(side, side).reshape(-1, 4)


def mosaics(data: Data) -> list[Photo]:
    """Small faces, and groups of them."""
    random, made, whole = np.random.default_rng(0), list[Photo](), np.array([0.0, 0, 1, 1])
    for fold in range(FOLDS):
        photos = [photo for photo in data.photos("faces") if photo.fold == fold]
        for number in range(MOSAICS_A_FOLD):
            chosen = random.choice(len(photos), (1, 4, 4, 9)[number % 4], replace=False)
            parts = tuple((photos[i], whole) for i in chosen)
            made.append(Collage(_path(photos[0], f"mosaic-{fold}-{number}"), data.cache, {}, parts))
    return made


@cache
def close_ups(data: Data) -> list[Photo]:
    """Things that fill the frame, without the people who are in every one of the photos."""
    random, made, instances = np.random.default_rng(0), list[Photo](), defaultdict(list)
    for photo in data.photos("coco-objects"):
        for name, box in zip(*photo.boxes(), strict=True):
            if name != "person" and boxes.areas(box) > 0.003:
                instances[name].append((photo, box))
    for name, found in instances.items():
        order = np.tile(random.permutation(len(found)), 4)[:CLOSE_UPS_A_CLASS]
        for number, (photo, box) in enumerate(found[i] for i in order):
            side = np.clip((box[2:] - box[:2]).max() * random.uniform(1.1, 2.5), NARROWEST, 1)
            slack = side - (box[2:] - box[:2])
            corner = (box[2:] - side + random.random(2) * slack).clip(0, 1 - side)
            parts = ((photo, np.append(corner, corner + side).clip(0, 1)),)
            path = _path(photo, f"{name}-{number}")
            made.append(Collage(path, data.cache, {}, parts, photo.image().size))
    return made


def _path(source: Photo, name: str) -> Path:
    """It names the cached outputs; no such file exists."""
    return source.path.with_name(f"{name}.jpg")

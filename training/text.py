"""The head that says which photos are worth reading, taught by what RapidOCR reads."""

from __future__ import annotations

import numpy as np

from indexer.vision import boxes, ocr
from indexer.vision.arrays import Array
from training import fitting
from training.data import Data, Photo
from training.fitting import Examples, Recipe
from training.pages import Page, pages

BLANK_PATCHES = 40  # from each photo
SHORTEST = 3  # characters in a line that anyone would search for


def lines_in(photo: Photo) -> Array:
    """The box of each line of text."""
    if isinstance(photo, Page):
        return photo.lines

    def read() -> list[Array]:
        lines = [line.corners for line in ocr.read(photo.image()) if len(line.text) >= SHORTEST]
        corners = np.reshape(lines, (-1, 4, 2))
        return [np.hstack([corners.min(axis=1), corners.max(axis=1)])]

    return photo.kept("text", read)[0]


def train(data: Data) -> None:
    photos = data.photos("coco-objects", "coco-stuff", "coco-panoptic")
    random, examples = np.random.default_rng(0), Examples()
    for photo in photos + pages(data):
        rows, columns, _ = (patches := photo.view(studying=True).textured_patches).shape
        patches, lines = patches.reshape(rows * columns, -1), lines_in(photo)
        covered = boxes.intersections(lines[:, None], boxes.cells(rows, columns).reshape(-1, 4))
        if len(lines):
            written = (covered >= 0.6 * covered.max(axis=1, keepdims=True)).any(axis=0)
            # A small sign matters as much as a poster.
            examples.add(photo, patches[written], np.ones(written.sum()), 5 / written.sum())
        blank = random.permutation(np.flatnonzero(~covered.any(axis=0)))[:BLANK_PATCHES]
        examples.add(photo, patches[blank], np.zeros(len(blank)))
    fitting.train(data, ocr.HEAD, examples, Recipe(hidden=32, steps=800, decay=1e-3, dropout=0.2))

    promises = np.array([ocr.promise(photo.view(studying=True)) for photo in photos])
    counts = np.array([len(lines_in(photo)) for photo in photos])
    print(f"text: {np.count_nonzero(counts)} of {len(photos)} photos have some")
    for threshold in ocr.WORTH_READING * np.array([1 / 3, 1, 2]):
        read = promises >= threshold
        print(
            f"  from {threshold:.2f}: reads {read[counts > 0].mean():.1%} of those, with "
            f"{counts[read].sum() / counts.sum():.1%} of lines, and {read[counts == 0].mean():.1%} "
            "of the others"
        )

"""Boxes, as rows of x0, y0, x1, y1 in fractions of the photo."""

from __future__ import annotations

import numpy as np

from indexer.vision.arrays import Array


def from_centres(centres: Array, sizes: Array) -> Array:
    corners: Array = np.concatenate([centres - sizes / 2, centres + sizes / 2], axis=-1)
    return corners.clip(0, 1)


def around(mask: Array) -> Array:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    corners = np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1])
    return np.divide(corners, mask.shape[::-1] * 2)


def areas(boxes: Array) -> Array:
    return np.maximum((boxes[..., 2:] - boxes[..., :2]).prod(axis=-1), 1e-7)


def intersections(a: Array, b: Array) -> Array:
    # An axis at a time, since NumPy is slow over a last dimension of two.
    width, height = (
        (np.minimum(a[..., i + 2], b[..., i + 2]) - np.maximum(a[..., i], b[..., i])).clip(0)
        for i in (0, 1)
    )
    return width * height


def overlaps(a: Array, b: Array) -> Array:
    """Intersection over union. The arguments broadcast, so `a[:, None], b` gives every pair."""
    shared = intersections(a, b)
    return np.divide(shared, areas(a) + areas(b) - shared)


def cells(rows: int, columns: int) -> Array:
    """[rows, columns, 4]: the box of each cell of a grid."""
    y, x = np.mgrid[:rows, :columns]
    return np.stack([x / columns, y / rows, (x + 1) / columns, (y + 1) / rows], axis=-1)


def radii(box: Array, rows: int, columns: int) -> Array:
    """Each cell's distance from the box's centre, where its inscribed ellipse is at 1."""
    x0, y0, x1, y1 = box
    x = (2 * (np.arange(columns) + 0.5) / columns - x0 - x1) / max(x1 - x0, 1.5 / columns)
    y = (2 * (np.arange(rows) + 0.5) / rows - y0 - y1) / max(y1 - y0, 1.5 / rows)
    return np.hypot(x, y[:, None])


def covered(box: Array, rows: int, columns: int) -> Array:
    """The cells whose centres are in the box, and never fewer than one."""
    size = np.array([columns, rows])
    x0, y0 = np.minimum(np.rint(box[:2] * size), size - 1).astype(int)
    x1, y1 = np.rint(box[2:] * size).astype(int)
    mask = np.zeros((rows, columns), bool)
    mask[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)] = True
    return mask

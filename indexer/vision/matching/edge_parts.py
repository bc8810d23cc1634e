"""The parts that shapes are matched by: points along edges at several scales."""

from __future__ import annotations

import cv2
import numpy as np

from indexer.vision.arrays import Array, unit
from indexer.vision.matching.result import Parts
from indexer.vision.regions.arrays import Floats, Pixels, blur, gradients, shrink, to_lab

SIDE = 160
SCALES = 5
STEP = 2**0.5
FAINTEST = 2  # Lab units a pixel
SPACING = 5  # a chain of edge points becomes one part for each so many pixels
MOST_AT_FINEST = 150
RADIUS = 8  # in pixels of a part's own scale
RINGS = (0.5, 1.1, 2.0)  # in radii
SPOKES = 8
CLEAR = 4  # edges much stronger than this all count alike


def find(pixels: Pixels) -> Parts:
    lab = to_lab(shrink(pixels, SIDE))
    height, width, _ = lab.shape
    centres, arms, looks = [], [], []
    for level in range(SCALES):
        zoom = STEP**level
        size = max(1, round(width / zoom)), max(1, round(height / zoom))
        strength, doubled = _edges(np.asarray(cv2.resize(lab, size, interpolation=cv2.INTER_AREA)))
        places = _strongest(strength, doubled, int(MOST_AT_FINEST / zoom**1.5))
        y, x = np.divmod(places, size[0])
        normals = np.sqrt(doubled.take(places))
        centres.append(
            (x + 0.5) * width / size[0] - 0.5 + 1j * ((y + 0.5) * height / size[1] - 0.5)
        )
        arms.append(RADIUS * zoom * normals)
        looks.append(_surroundings(strength, doubled, x + 1j * y, normals))
    return Parts(
        np.concatenate(centres), np.concatenate(arms), np.concatenate(looks), width, height
    )


def turned(looks: Array) -> Array:
    """How the parts look from their other side: which side of an edge is lighter means nothing."""
    return np.roll(_unpacked(looks), SPOKES // 2, axis=2).reshape(looks.shape)


def mirrored(looks: Array) -> Array:
    spokes = _unpacked(looks)[:, :, -np.arange(SPOKES)]
    return np.asarray(spokes * np.array([1, 1, -1, 1, -1], np.float32)).reshape(looks.shape)


def _unpacked(looks: Array) -> Array:
    return looks.reshape(len(looks), len(RINGS), SPOKES, 5)


def _edges(lab: Floats) -> tuple[Array, Array]:
    """The colour gradient's length, and its direction with the angle doubled (Di Zenzo)."""
    across, down = gradients(blur(lab, 0.9))
    doubled = np.square(across + 1j * down) @ np.ones(3, np.complex64)
    length = np.abs(doubled) + 1e-9
    return np.sqrt(length), doubled / length


def _strongest(strength: Array, doubled: Array, most: int) -> Array:
    """The flat indices of the strongest point of each short stretch of edge."""
    gradient = 16 * strength * np.sqrt(doubled)
    across, down = gradient.real.astype(np.int16), gradient.imag.astype(np.int16)
    ridge = np.flatnonzero(cv2.Canny(across, down, 16 * FAINTEST, 32 * FAINTEST, L2gradient=True))
    ridge = ridge[np.argsort(-strength.take(ridge), kind="stable")]
    free = np.ones(strength.shape, bool)
    kept: list[int] = []
    reach = SPACING - 1
    for place in ridge.tolist():
        y, x = divmod(place, strength.shape[1])
        if free[y, x] and len(kept) < most:
            kept.append(place)
            free[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1] = False
    return np.array(kept, np.intp)


def _surroundings(strength: Array, doubled: Array, centres: Array, normals: Array) -> Array:
    """How much edge lies on rings around each part, and which way it runs, in the part's frame."""
    if not len(centres):
        return np.zeros((0, len(RINGS) * SPOKES * 5), np.float32)
    edge = strength**2 / (strength**2 + CLEAR**2)
    # Directions are kept as harmonics, which turn exactly where histogram bins would not.
    harmonics = np.dstack([edge * doubled, 0.7 * edge * doubled**2]).astype(np.complex64)
    planes = np.dstack([0.7 * edge, harmonics.view(np.float32)]).astype(np.float32)
    spokes = np.exp(2j * np.pi * np.arange(SPOKES) / SPOKES)
    unturn = np.conj(normals)[:, None, None] ** np.array([2, 4])
    rings = []
    for ring in RINGS:
        at = (centres[:, None] + RADIUS * ring * normals[:, None] * spokes).astype(np.complex64)
        # Farther rings are more blurred, since bending a shape moves them more.
        smooth = blur(planes, 0.35 * RADIUS * ring)
        seen = np.asarray(cv2.remap(smooth, at.real.copy(), at.imag.copy(), cv2.INTER_LINEAR))
        directions = (seen[..., 1::2] + 1j * seen[..., 2::2]) * unturn
        values = np.dstack([seen[..., 0], directions.astype(np.complex64).view(np.float32)])
        rings.append(unit(values.reshape(len(centres), -1)))
    return unit(np.hstack(rings))

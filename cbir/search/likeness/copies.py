"""Whether two pictures are one exposure: the same pixels, resized, recompressed or trimmed.

One must lie within the other, upright, and they must agree everywhere. Between the shots of a
burst the camera turns a little or something moves, and either is enough to tell them apart.
"""

from __future__ import annotations

from contextlib import suppress

import cv2
import numpy as np

from indexer.vision.arrays import Array

SIDE = 192  # at which they are compared
COARSE_SIDE = 56  # at which one is sought in the other
SCALES = np.arange(1, 0.73, -0.025)  # of a trimmed picture against the most that would fit
OVERHANG = 0.006  # of the side: rounding, and no more
TILT = 1  # in pixels, from one end of the picture to the other
MISMATCH = 1.0


def same_exposure(first: Array, second: Array) -> bool:
    """Of two RGB pictures of any size."""
    return mismatch(first, second) <= MISMATCH


def mismatch(first: Array, second: Array) -> float:
    """How much they differ where they differ most, once one is laid on the other."""
    side = min(SIDE, max(first.shape[:2]), max(second.shape[:2]))
    first, second = _resized(first, side), _resized(second, side)
    if min(*first.shape[:2], *second.shape[:2]) < 16:  # too few pixels to go by
        return np.inf
    stretched = cv2.resize(first, second.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    if (untrimmed := _difference(stretched, second)) <= MISMATCH:
        return untrimmed
    return min(untrimmed, _trimmed(first, second), _trimmed(second, first))


def _trimmed(whole: Array, part: Array) -> float:
    warp = _placed(whole, part)
    size = np.array(part.shape[1::-1])
    corners = np.array([[0, 0], size]) - 0.5
    low, high = (corners @ warp[:, :2].T + warp[:, 2] + 0.5) / whole.shape[1::-1]
    tilt = max(abs(warp[0, 1]), abs(warp[1, 0])) * size.max()
    if tilt > TILT or low.min() < -OVERHANG or high.max() > 1 + OVERHANG:
        return np.inf
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    laid = cv2.warpAffine(whole, warp, size.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return _difference(laid, part)


def _placed(whole: Array, part: Array) -> Array:
    """The affine map from the part's pixels to the whole's: by search, then by refinement."""
    whole, part = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (whole, part))
    coarse = _resized(whole, COARSE_SIDE)
    zoom = max(whole.shape) / max(coarse.shape)
    fitting = min(np.divide(coarse.shape, part.shape))
    trials = []
    for scale in SCALES * fitting:
        errors = cv2.matchTemplate(coarse, _resized(part, scale * max(part.shape)), cv2.TM_SQDIFF)
        least, _, (x, y), _ = cv2.minMaxLoc(errors)
        trials.append((least / scale**2, scale * zoom, x * zoom, y * zoom))
    _, scale, x, y = min(trials)
    warp = np.array([[scale, 0, x], [0, scale, y]], np.float32)
    criteria = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-6
    with suppress(cv2.error):  # how it says that they have nothing in common
        cv2.findTransformECC(part, whole, warp, cv2.MOTION_AFFINE, criteria)
    return warp


def _difference(first: Array, second: Array) -> float:
    """The worst patch's difference, against what compression and resampling can account for."""
    first, second = (cv2.GaussianBlur(picture, (0, 0), 1.2) for picture in (first, second))
    grey = cv2.cvtColor(first, cv2.COLOR_RGB2GRAY)
    patch = np.ones((5, 5), np.uint8)
    contrast = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, patch)
    gaps = first - second
    lightness = cv2.cvtColor(gaps, cv2.COLOR_RGB2GRAY)
    # Compression spares lightness, and is rough with colour.
    gap = np.maximum(abs(lightness), abs(gaps - lightness[..., None]).max(axis=2) / 4)
    return float(cv2.blur(gap / (6 + 0.1 * contrast), patch.shape)[2:-2, 2:-2].max())


def _resized(picture: Array, side: float) -> Array:
    scale = side / max(picture.shape[:2])
    size = [max(round(length * scale), 1) for length in picture.shape[1::-1]]
    return cv2.resize(picture.astype(np.float32), size, interpolation=cv2.INTER_AREA)

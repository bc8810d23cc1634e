"""The array types of classical vision, and the conversions that all its parts start from."""

from __future__ import annotations

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.floating[Any]]
Masks: TypeAlias = NDArray[np.bool_]


def shrink(pixels: Pixels, side: int) -> Pixels:
    """The picture with a long side of at most `side`."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return pixels
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def to_lab(pixels: Pixels) -> Floats:
    """CIE Lab: lightness from 0 to 100, and grey at a = b = 0."""
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.float32)
    lab[..., 0] *= 100 / 255
    lab[..., 1:] -= 128
    return lab


def blur(image: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma), np.float32)


def gradients(image: Floats) -> tuple[Floats, Floats]:
    """The change for each pixel rightwards, and downwards."""
    across = cv2.Sobel(image, cv2.CV_32F, 1, 0, scale=1 / 8, borderType=cv2.BORDER_REPLICATE)
    down = cv2.Sobel(image, cv2.CV_32F, 0, 1, scale=1 / 8, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(across, np.float32), np.asarray(down, np.float32)


def rise(value: ArrayLike, low: float, high: float) -> Floats:
    """A soft threshold: 0.1 at `low` and 0.9 at `high`. It falls if `high` is the smaller."""
    position = (np.asarray(value, np.float32) - (low + high) / 2) / (high - low)
    return np.asarray(0.5 + 0.5 * np.tanh(2.2 * position))

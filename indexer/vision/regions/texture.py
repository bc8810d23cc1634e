"""Texture: how rough and how stripy each pixel's surroundings are, and local binary patterns."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from indexer.vision.regions.arrays import Floats, Pixels, blur, gradients

PATTERNS = 59
NOISE = 2  # grey levels; smaller differences would make a clear sky look like gravel
AROUND = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))


def roughness(lightness: Floats) -> Floats:
    """From 0 to 1: fine detail, capped so that one strong edge is not taken for a texture."""
    return np.minimum(np.abs(lightness - blur(lightness, 1.0)) / 3, 1)


def stripiness(lightness: Floats) -> Floats:
    """From 0 to 1: edges all round that run one way, and go from dark to light and back."""
    across, down = gradients(lightness)
    strength = np.hypot(across, down)
    # Each edge counts about the same however strong it is, so it takes several to fill a window.
    across, down = across / (strength + 2), down / (strength + 2)
    moments = np.dstack([across * across - down * down, 2 * across * down, across, down])
    cosine, sine, net_across, net_down = cv2.split(blur(moments, 3.0))
    return np.asarray(np.maximum(np.hypot(cosine, sine) - np.hypot(net_across, net_down), 0))


@cache
def _pattern_bins() -> Pixels:
    """A bin for each pattern with at most one bright arc, and a last one for all the rest."""
    codes = np.arange(256, dtype=np.uint8)
    uniform = np.bitwise_count(codes ^ (codes << 1 | codes >> 7)) <= 2
    return np.where(uniform, uniform.cumsum() - 1, PATTERNS - 1).astype(np.uint8)


def pattern_histogram(grey: Pixels) -> Floats:
    """The share of each uniform local binary pattern (Ojala et al.)."""
    height, width = grey.shape
    padded = cv2.copyMakeBorder(grey, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    threshold = np.minimum(grey, 255 - NOISE) + NOISE
    codes = np.zeros_like(grey)
    for bit, (y, x) in enumerate(AROUND):
        codes |= (padded[y : y + height, x : x + width] > threshold).view(np.uint8) << bit
    return np.bincount(_pattern_bins().take(codes).ravel(), minlength=PATTERNS) / grey.size

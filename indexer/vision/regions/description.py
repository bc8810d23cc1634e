"""Describing regions: maps of the photo are made once, then averaged under each mask."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from indexer.vision.evidence import COLOURS, FOOTPRINT_SIDE, REGION, TRAITS
from indexer.vision.regions import colour, texture
from indexer.vision.regions.arrays import Floats, Masks, Pixels, rise, to_lab
from indexer.vision.regions.shading import shadings
from indexer.vision.regions.shape import shapes


def describe(pixels: Pixels, masks: Masks, nearness: Floats | None = None) -> NDArray[np.void]:
    """A REGION for each mask, lacking only its probability and embedding.

    `nearness` is each pixel's probability of being in the foreground. Without it, a region is
    judged by how low it stands and how sharp it is. An empty mask gives a region of zeros.
    """
    regions = np.zeros(len(masks), REGION)
    present = masks.any((1, 2))
    if present.any():
        regions[present] = _describe(pixels, np.ascontiguousarray(masks[present]), nearness)
    return regions


def _describe(pixels: Pixels, masks: Masks, nearness: Floats | None) -> NDArray[np.void]:
    regions = np.zeros(len(masks), REGION)
    _locate(regions, masks)

    # The rim of a mask is partly background, and its edge is not texture.
    inner, inner_share = _interiors(masks)
    weights = inner.reshape(len(masks), -1).astype(np.float32)
    weights /= weights.sum(1, keepdims=True)

    def mean(image: Floats) -> Floats:
        return weights @ image.astype(np.float32, copy=False).ravel()

    names = colour.name_pixels(pixels)
    shares = weights @ names
    outside = ~masks.reshape(len(masks), -1)
    colours = colour.name_regions(shares, outside @ names / (outside.sum(1, keepdims=True) + 1))
    # The mean of a red bus and its windows is a brown that is nowhere on it.
    typical = weights * (names.T[(colours * shares).argmax(1)] + 1e-4)
    regions["colour"] = np.rint(typical @ pixels.reshape(-1, 3) / typical.sum(1, keepdims=True))

    lab = to_lab(pixels)
    lightness = np.ascontiguousarray(lab[..., 0])
    rough = texture.roughness(lightness)
    traits = dict(zip(COLOURS, colours.T, strict=True))
    traits |= {name: rise(mean(tone), 0.3, 0.65) for name, tone in colour.tones(lab).items()}
    # A strip has no room for a pattern: its own two edges would pass for stripes.
    broad = rise(inner_share, 0.6, 0.8)
    traits["smooth"] = rise(mean(rough), 0.48, 0.24)
    traits["textured"] = rise(mean(rough), 0.52, 0.74) * broad
    traits["stripy"] = rise(mean(texture.stripiness(lightness)), 0.15, 0.3) * broad
    traits |= shapes(masks)
    even = broad * rise(mean(rough), 0.65, 0.4)
    # Most regions are too rough to have a shading, and fitting one is slow.
    smooth = inner & (even > 0.1)[:, None, None]
    traits |= {name: shading * even for name, shading in shadings(lightness, smooth).items()}
    if nearness is None:
        sharp = rise(mean(rough) / (rough.mean() + 0.01), 0.4, 1.2)
        traits["foreground"] = rise(regions["box"][:, 3], 0.5, 0.85) * (0.6 + 0.4 * sharp)
    else:
        traits["foreground"] = mean(nearness)
    regions["traits"] = np.rint(255 * np.stack([traits[name] for name in TRAITS], 1).clip(0, 1))
    return regions


def _locate(regions: NDArray[np.void], masks: Masks) -> None:
    _, height, width = masks.shape
    solid = masks.astype(np.float32)
    for axis, profile in enumerate((solid.sum(1), solid.sum(2))):
        length = profile.shape[1]
        regions["box"][:, axis] = (profile > 0).argmax(1) / length
        regions["box"][:, axis + 2] = 1 - (profile[:, ::-1] > 0).argmax(1) / length
        regions["centre"][:, axis] = profile @ (np.arange(length) + 0.5) / profile.sum(1) / length
    regions["area"] = profile.sum(1) / (height * width)

    coverage = _cells(height) @ solid @ _cells(width).T
    # Relative to the fullest cell, so that a thin or tiny region still leaves a print.
    covered = coverage >= coverage.max((1, 2), keepdims=True) / 3
    regions["footprint"] = covered @ (1 << np.arange(FOOTPRINT_SIDE))


def _cells(length: int) -> Floats:
    """How much of each pixel of a row or column lies in each cell of the footprint."""
    borders = np.linspace(0, length, FOOTPRINT_SIDE + 1, dtype=np.float32)
    return np.diff((borders[:, None] - np.arange(length, dtype=np.float32)).clip(0, 1), axis=0)


def _interiors(masks: Masks) -> tuple[Masks, Floats]:
    """Each mask without its outermost pixels, unless too little is left; and the share left."""
    inner = masks.copy()
    inner[:, 1:] &= masks[:, :-1]
    inner[:, :-1] &= masks[:, 1:]
    inner[:, :, 1:] &= masks[:, :, :-1]
    inner[:, :, :-1] &= masks[:, :, 1:]
    left = np.array([*map(np.count_nonzero, inner)]) / [*map(np.count_nonzero, masks)]
    inner[left < 0.25] = masks[left < 0.25]
    return inner, left

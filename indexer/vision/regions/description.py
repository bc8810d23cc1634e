"""Describing regions: maps of the photo are made once, then averaged under each mask."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from indexer.vision.evidence import COLOURS, FOOTPRINT_SIDE, REGION, TONES, TRAITS
from indexer.vision.regions import colour, texture
from indexer.vision.regions.arrays import Floats, Masks, Pixels, rise, to_lab
from indexer.vision.regions.shading import shadings
from indexer.vision.regions.shape import shapes


class Describer:
    """`nearness` is each pixel's probability of being in the foreground."""

    def __init__(self, pixels: Pixels, nearness: Floats) -> None:
        lab = to_lab(pixels)
        self.pixels = pixels.reshape(-1, 3).astype(np.float32)
        self.names = colour.name_pixels(pixels)
        self.lightness = np.ascontiguousarray(lab[..., 0])
        self.maps = {
            "rough": texture.roughness(self.lightness),
            "stripy": texture.stripiness(self.lightness),
            "near": nearness,
            **colour.tones(lab),
        }

    def __call__(self, masks: Masks) -> NDArray[np.void]:
        """A REGION for each mask, but for its probability and embedding. Zeros if it is empty."""
        regions = np.zeros(len(masks), REGION)
        present = masks.any((1, 2))
        if present.any():
            regions[present] = self._describe(np.ascontiguousarray(masks[present]))
        return regions

    def _describe(self, masks: Masks) -> NDArray[np.void]:
        regions = np.zeros(len(masks), REGION)
        _locate(regions, masks)

        # The rim of a mask is partly background, and its edge is not texture.
        inner, inner_share = _interiors(masks)
        weights = inner.reshape(len(masks), -1).astype(np.float32)
        weights /= weights.sum(1, keepdims=True)
        means = {name: weights @ plane.ravel() for name, plane in self.maps.items()}

        shares = weights @ self.names
        outside = ~masks.reshape(len(masks), -1)
        elsewhere = outside @ self.names / (outside.sum(1, keepdims=True) + 1)
        colours = colour.name_regions(shares, elsewhere)
        # The mean of a red bus and its windows is a brown that is nowhere on it.
        typical = weights * (self.names.T[(colours * shares).argmax(1)] + 1e-4)
        regions["colour"] = np.rint(typical @ self.pixels / typical.sum(1, keepdims=True))

        traits = dict(zip(COLOURS, colours.T, strict=True))
        traits |= {name: rise(means[name], 0.3, 0.65) for name in TONES}
        # A strip has no room for a pattern: its own two edges would pass for stripes.
        broad = rise(inner_share, 0.6, 0.8)
        traits["smooth"] = rise(means["rough"], 0.48, 0.24)
        traits["textured"] = rise(means["rough"], 0.52, 0.74) * broad
        traits["stripy"] = rise(means["stripy"], 0.15, 0.3) * broad
        traits |= shapes(masks)
        even = broad * rise(means["rough"], 0.65, 0.4)
        # Most regions are too rough to have a shading, and fitting one is slow.
        shaded = shadings(self.lightness, inner & (even > 0.1)[:, None, None])
        traits |= {name: shading * even for name, shading in shaded.items()}
        traits["foreground"] = means["near"]
        regions["traits"] = np.rint(255 * np.stack([traits[x] for x in TRAITS], 1).clip(0, 1))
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

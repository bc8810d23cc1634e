"""Tests of one region by itself: its place, size and colour."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Floats
from cbir.search.scoring import soft
from cbir.search.scoring.regions import Regions
from indexer.vision.evidence import TRAITS
from ontology.tree import And, Not, Or, Place, Shade, Size, Test, Trait, Xor

PLACE_DOUBT = 0.025  # of the photo's side
SIZE_DOUBT = 0.08  # of the size itself
SPECK = 0.001  # of the photo: some twenty pixels of a mask, whose looks are half guesswork
SHADE_REACH = 110  # the colour distance at which two shades are as likely told apart as not


def fit(test: Trait | Shade | Place | Size, regions: Regions) -> Floats:
    match test:
        case Trait(name):
            # Never quite zero, so that with no cut-off the least red bus still ranks as a bus.
            return (regions[f"traits.{TRAITS.index(name)}"] + np.float32(1)) / np.float32(256)
        case Shade(rgb):
            distance = colour_distance(regions["colour"], np.array(rgb, np.uint8))
            return soft.positive(SHADE_REACH - distance, SHADE_REACH / 4)
        case Size(low, high):
            return soft.share_within(regions.fraction("area"), low, high, SIZE_DOUBT)
        case Place(zone):
            inside = np.ones(len(regions), np.float32)
            for axis, (low, high) in enumerate((zone[0::2], zone[1::2])):
                if (low, high) != (0, 1):
                    doubt = min(PLACE_DOUBT, max(high - low, 0.01) / 6)
                    inside *= soft.within(regions.fraction(f"centre.{axis}"), low, high, doubt)
            return inside


def asks_of_pixels(test: Test | None) -> bool:
    match test:
        case And(parts) | Or(parts) | Xor(parts):
            return any(map(asks_of_pixels, parts))
        case Not(part):
            return asks_of_pixels(part)
    return isinstance(test, Trait | Shade)


def legibility(regions: Regions) -> Floats:
    """How far a region's pixels can be trusted, to show that it is red or that it is not."""
    area = regions.fraction("area") + np.float32(1e-5)
    return area / (area + np.float32(SPECK))


def colour_distance(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> Floats:
    # Weighted towards green, as the eye is.
    squares = np.square(a.astype(np.float32) - b) @ np.array([3, 4, 2], np.float32)
    return np.sqrt(squares)

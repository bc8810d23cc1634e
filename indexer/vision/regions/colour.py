"""Naming colours: each pixel by its nearest prototypes, then each region by its pixels' names.

`training/colours.py` fits both steps to what captions call things.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from indexer.vision import heads
from indexer.vision.arrays import sigmoid, softmax
from indexer.vision.regions.arrays import Floats, Pixels, rise, to_lab

HEAD = "colours"
# How far a name reaches past its border, in Lab. Lightness matters least, since shade alters it.
SOFTNESS = np.array([11, 5, 5], np.float32)
LEVELS = 32  # of each channel, in the look-up table
TRACE = 0.003  # a share too small to notice


def cube() -> Floats:
    """The Lab colour of each cell of the look-up table."""
    levels = np.linspace(0, 255, LEVELS).round().astype(np.uint8)
    colours = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), -1)
    return to_lab(colours.reshape(1, -1, 3)).reshape(-1, 3)


def cells(pixels: Pixels) -> NDArray[np.intp]:
    red, green, blue = (pixels.reshape(-1, 3) // (256 // LEVELS)).astype(np.intp).T
    return np.asarray((red * LEVELS + green) * LEVELS + blue)


@cache
def _name_table() -> Floats:
    arrays = heads.load(HEAD).arrays
    prototypes = arrays["prototypes"] / SOFTNESS
    nearness = cube() / SOFTNESS @ prototypes.T - np.square(prototypes).sum(1) / 2
    return softmax(nearness) @ arrays["names"]


def name_pixels(pixels: Pixels) -> Floats:
    """How much each of COLOURS applies to each pixel, in reading order. Rows sum to 1."""
    return _name_table().take(cells(pixels), axis=0)


def name_regions(shares: Floats, elsewhere: Floats) -> Floats:
    """The probability that a person would call each region each colour.

    A little red outweighs much tyre and window. A colour that also fills the rest of the photo
    counts for less: it is likely the light's, or background that got into the mask.
    """
    features = np.hstack([np.sqrt(shares), np.log(shares + TRACE), np.sqrt(elsewhere)])
    return sigmoid(heads.load(HEAD)(features))


def tones(lab: Floats) -> dict[str, Floats]:
    """How much each word for a tone applies to each pixel."""
    lightness, chroma = lab[..., 0], np.hypot(lab[..., 1], lab[..., 2])
    vivid = rise(chroma, 30, 55)
    return {
        "bright": np.maximum(rise(lightness, 60, 82), vivid * rise(lightness, 35, 55)),
        "dark": rise(lightness, 40, 20),
        "pale": rise(lightness, 60, 78) * rise(chroma, 40, 22),
        "vivid": vivid,
    }

"""Naming colours: each pixel by its nearest prototypes, then each region by its pixels' names."""

from __future__ import annotations

from functools import cache

import numpy as np

from indexer.vision.evidence import COLOURS
from indexer.vision.regions.arrays import Floats, Pixels, rise, to_lab

# How each colour comes out in photos: lit, shaded and faded.
PROTOTYPES = {
    "black": "000000 141414 242424 303030 161a24 20262e 221a16 161e18",
    "blue": "0000ff 000080 1e50c8 2878dc 141e50 1e3c78 28385a 3c5a8c 5078b4 6496dc 8cb4e6 a5c8f0"
    " 1e6ea0 3c96d2 78b9e6 143c5a 6482aa 3232b4",
    "brown": "8b4513 643c1e 462814 3c281e 784628 96643c a0522d 6e5032 82644b 5a4132 aa825a be9b6e"
    " 8c6e32 5a2d19 a08264",
    "cyan": "00ffff 00c8d2 40e0d0 28aab4 82e1e6 149196 b4f0f0",
    "green": "00ff00 008000 28a03c 14501e 1e3c23 3c6428 5a8232 82b43c 96d278 506e46 1e785a 144b3c"
    " 50b482 78915f 4b552d aad232 b4dcaa 6e7832",
    "grey": "505050 696969 808080 969696 aaaaaa 5a6069 78808c 787369 969187 646964",
    "magenta": "ff00ff d21eb4 b41482 e63cd2",
    "orange": "ff8000 ffa500 f06e1e e65a14 d2781e ff9b46 fa6432 f0a050",
    "pink": "ffc0cb ff69b4 f096b4 e6648c ff3c8c dc96a0 f0b4d7 c87891 dc3c78 fa9696",
    "purple": "800080 6428a0 8c50be 46235f 9678c8 b996dc 643c6e 8c5a96 a020f0 501946",
    "red": "ff0000 dc1e28 b4141e 8c1419 64141e c83c3c a03232 e64646 be1e41 782832 d2321e",
    "white": "ffffff ebebeb d7d7d7 c8c8c8 d2dceb bec8d7 f0ebdc dcd2c3 fffae6",
    "yellow": "ffff00 ffd700 f0c828 dcbe1e f5e664 c8aa28 faf096 e6c864 d2d23c fabe14",
}
SOFTNESS = 7.0  # in Lab units: how far a name reaches past the border with the next
LEVELS = 32  # of each channel, in the look-up table
# Tyres, windows, shadows and highlights give most things some of these, so it takes more of them.
NEUTRALS = ("black", "grey", "white")


@cache
def _name_table() -> Floats:
    levels = np.linspace(0, 255, LEVELS).round().astype(np.uint8)
    cube = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), -1)
    lab = to_lab(cube.reshape(1, -1, 3))[0]
    nearest = []
    for name in COLOURS:
        prototypes = to_lab(np.frombuffer(bytes.fromhex(PROTOTYPES[name]), "u1").reshape(1, -1, 3))
        nearest.append(np.square(lab[:, None] - prototypes).sum(-1).min(1))
    distances = np.stack(nearest, 1)
    weights = np.exp((distances.min(1, keepdims=True) - distances) / (2 * SOFTNESS**2))
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def name_pixels(pixels: Pixels) -> Floats:
    """How much each of COLOURS applies to each pixel, in reading order. Rows sum to 1."""
    red, green, blue = (pixels.reshape(-1, 3) // (256 // LEVELS)).astype(np.intp).T
    return _name_table().take((red * LEVELS + green) * LEVELS + blue, axis=0)


def name_regions(shares: Floats) -> Floats:
    """The probability that a person would call a region each colour, from its shares of them."""
    neutral = np.isin(COLOURS, NEUTRALS)
    return np.where(neutral, rise(shares, 0.3, 0.7), rise(np.sqrt(shares), 0.33, 0.58))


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

"""What can be said of a whole photo without recognising anything in it."""

from __future__ import annotations

import cv2
import numpy as np

from indexer.vision.evidence import COLOURS, SPACES, Findings
from indexer.vision.regions import colour, texture
from indexer.vision.regions.arrays import Floats, Pixels, shrink, to_lab

TEXTURE_SIDE = 128
COLOUR_SIDE = 64
LAYOUT_SIDE = 8
FULL_CHROMA = 80  # about that of a pure primary in print
NEGLIGIBLE = 0.005
# The colour histogram's 4 × 4 × 4 bins, closest together near grey, where most pixels are.
BIN_CENTRES = ((10, 37, 63, 90), (-28, 0, 18, 55), (-38, 0, 20, 60))


def summarise(pixels: Pixels) -> Findings:
    """The photo's measures, and its colour, texture and layout vectors."""
    detailed = shrink(pixels, TEXTURE_SIDE)
    grey = np.asarray(cv2.cvtColor(detailed, cv2.COLOR_RGB2GRAY), np.uint8)
    small = shrink(detailed, COLOUR_SIDE)
    lab = to_lab(small).reshape(-1, 3)
    measures = {
        "brightness": lab[:, 0].mean() / 100,
        "saturation": np.hypot(lab[:, 1], lab[:, 2]).mean() / FULL_CHROMA,
        "texture": texture.roughness(grey * np.float32(100 / 255)).mean(),
        **dict(zip(COLOURS, colour.name_pixels(small).mean(0), strict=True)),
    }
    vectors = {
        "colour": np.sqrt(_colour_histogram(lab)),
        "texture": np.sqrt(texture.pattern_histogram(grey)),
        "layout": layout_of(small)[0].ravel(),
    }
    return Findings(
        covers=("measure",),
        scores={f"measure:{k}": min(float(v), 1) for k, v in measures.items() if v >= NEGLIGIBLE},
        vectors={SPACES[aspect]: vector.astype(np.float16) for aspect, vector in vectors.items()},
    )


def layout_of(pixels: Pixels) -> tuple[Floats, Floats]:
    """The colour of each cell of an 8 × 8 grid, as Lab / 100, and how much of the cell is painted.

    A sketch has a fourth channel, alpha, and only its paint counts towards a cell's colour.
    """
    alpha = np.ones(pixels.shape[:2], np.float32)
    if pixels.shape[2] == 4:
        alpha *= pixels[..., 3] / 255
    paint = np.dstack([to_lab(pixels[..., :3]) * alpha[..., None] / 100, alpha])
    grid = cv2.resize(paint, (LAYOUT_SIDE, LAYOUT_SIDE), interpolation=cv2.INTER_AREA)
    cells = np.asarray(grid, np.float32).reshape(-1, 4)
    return cells[:, :3] / np.maximum(cells[:, 3:], 1e-6), cells[:, 3]


def _colour_histogram(lab: Floats) -> Floats:
    """Each pixel is shared between the bins around it, so a slight tint makes a slight change."""
    lightness, a, b = (
        np.array([np.interp(channel, centres, peak) for peak in np.eye(len(centres))])
        for channel, centres in zip(lab.T, BIN_CENTRES, strict=True)
    )
    return np.asarray(((lightness[:, None] * a).reshape(-1, len(lab)) @ b.T).ravel() / len(lab))

import numpy as np
from PIL import ImageColor

from indexer.vision import regions
from indexer.vision.evidence import TRAITS

Y, X = np.indices((120, 160))
DISC = np.hypot(X - 80, Y - 60) < 30


def box(left, top, right, bottom):
    return (left <= X) & (right > X) & (top <= Y) & (bottom > Y)


def painted(*layers, background="#7d7d78"):
    """Each layer is a mask and its colour."""
    pixels = np.full((*X.shape, 3), ImageColor.getrgb(background), np.uint8)
    for mask, colour in layers:
        pixels[mask] = ImageColor.getrgb(colour)
    return pixels


def grey(levels):
    return np.dstack([np.clip(levels, 0, 255).astype(np.uint8)] * 3)


def traits(pixels, mask, nearness=None):
    (region,) = regions.Describer(pixels, mask if nearness is None else nearness)(mask[None])
    return dict(zip(TRAITS, region["traits"] / 255, strict=True))


def words(pixels, mask, among):
    return {name for name, p in traits(pixels, mask).items() if p > 0.5 and name in among}

import numpy as np
import pytest

from indexer.vision import regions
from tests.regions.drawing import DISC, X, Y, box, grey, painted, traits, words

SHAPES = "straight", "blob", "round", "elongated", "horizontal", "vertical"
RADII = np.hypot(X - 80, Y - 60)
NOISE = np.random.default_rng(0).normal(size=X.shape)


def test_place_size_and_footprint():
    (region,) = regions.Describer(painted(), Y)(box(0, 60, 40, 120)[None])
    assert region["box"].tolist() == [0, 0.5, 0.25, 1]
    assert region["centre"].tolist() == [0.125, 0.75]
    assert region["area"] == 0.125
    assert region["footprint"].tolist() == [0] * 8 + [0b1111] * 8


def test_a_single_pixel_leaves_a_footprint_and_an_empty_mask_nothing():
    speck, empty = regions.Describer(painted(), Y)(np.array([box(155, 2, 156, 3), box(0, 0, 0, 0)]))
    assert speck["footprint"].tolist() == [1 << 15] + [0] * 15
    assert not any(empty.tobytes())


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        (DISC, {"round", "blob"}),
        (DISC & (RADII > 18), {"round"}),
        (box(50, 30, 110, 90), {"blob"}),
        (box(20, 58, 140, 62), {"straight", "elongated", "horizontal"}),
        (box(70, 20, 92, 100), {"elongated", "vertical"}),
        ((abs(X - Y - 20) < 3) & (RADII < 50), {"straight", "elongated"}),
        ((abs(RADII - 50) < 2) & (Y < 35), {"elongated", "horizontal"}),
        (box(0, 0, 160, 120), set()),
    ],
    ids=["disc", "ring", "square", "rule", "post", "diagonal", "arc", "whole photo"],
)
def test_shapes(mask, expected):
    assert words(painted(), mask, SHAPES) == expected


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (60 + X + NOISE, {"smooth"}),
        (np.where(X < 80, 30, 220), {"smooth"}),
        (128 + 30 * NOISE, {"textured"}),
        (np.where((X + Y) % 8 < 4, 30, 220), {"textured", "stripy"}),
    ],
    ids=["slope", "one edge", "gravel", "stripes"],
)
def test_textures(levels, expected):
    assert words(grey(levels), DISC, ("smooth", "textured", "stripy")) == expected


def test_a_pole_is_not_stripy():
    pole = box(78, 10, 82, 110)
    assert traits(painted((pole, "white")), pole)["stripy"] < 0.1


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (200 - RADII**2 / 10, {"dome"}),
        (60 + RADII**2 / 10, {"bowl"}),
        (200 - (X - 80) ** 2 / 10 + Y / 4, {"ridge"}),
        (60 + (X - Y - 20) ** 2 / 20, {"valley"}),
        (128 + ((X - 80) ** 2 - (Y - 60) ** 2) / 10, set()),
        (40 + X, set()),
    ],
    ids=["dome", "bowl", "ridge", "valley", "saddle", "slope"],
)
def test_shading(levels, expected):
    assert words(grey(levels + NOISE), DISC, ("dome", "bowl", "ridge", "valley")) == expected


def test_foreground_follows_nearness():
    pixels, high = grey(128 + 30 * NOISE), box(60, 5, 100, 40)
    near_above = 1 - Y / 120
    assert traits(pixels, high, near_above)["foreground"] == pytest.approx(0.82, abs=0.02)

import subprocess
import sys

import numpy as np
import pytest
from skimage import data

from indexer.vision import regions
from indexer.vision.evidence import SPACES
from tests.regions.drawing import X, Y, grey, painted


def vector(pixels, aspect):
    return regions.summarise(pixels).vectors[SPACES[aspect]].astype(np.float32)


def test_colour_shares_leave_out_what_is_absent():
    scores = regions.summarise(painted((X < 40, "red"), background="blue")).scores
    assert scores["measure:red"] == pytest.approx(0.25, abs=0.02)
    assert scores["measure:blue"] == pytest.approx(0.75, abs=0.02)
    assert "measure:green" not in scores


def test_measures_order_photos_as_the_eye_does():
    grass, coffee, stars = (
        regions.summarise(pixels).scores
        for pixels in (grey(data.grass()), data.coffee(), data.hubble_deep_field())
    )
    assert "measure:saturation" not in grass
    assert stars["measure:saturation"] < 0.1 < 0.4 < coffee["measure:saturation"]
    assert stars["measure:brightness"] < 0.15 < coffee["measure:brightness"]
    assert grass["measure:texture"] > coffee["measure:texture"]


@pytest.mark.parametrize(
    ("aspect", "photos"),
    [
        ("colour", (data.coffee, data.rocket, data.chelsea)),
        ("texture", (lambda: grey(data.grass()), lambda: grey(data.brick()), data.rocket)),
    ],
)
def test_one_half_of_a_photo_is_most_like_its_other_half(aspect, photos):
    halves = [np.array_split(photo(), 2, axis=1) for photo in photos]
    lefts, rights = np.array([[vector(half, aspect) for half in pair] for pair in halves]).swapaxes(
        0, 1
    )
    assert np.linalg.norm(lefts, axis=1) == pytest.approx(1, abs=0.01)
    assert (lefts @ rights.T).argmax(1).tolist() == [0, 1, 2]


def test_a_sketch_meets_the_layout_only_where_it_is_painted():
    photo = painted((Y < 60, "skyblue"), background="green")
    sketch = np.dstack([painted((Y < 20, "skyblue"), background="black"), 255 * (Y < 20)])
    colours, coverage = regions.layout_of(sketch.astype(np.uint8))
    assert coverage.reshape(8, 8)[:3, 0] == pytest.approx([1, 1 / 3, 0], abs=0.01)
    assert colours[:16] == pytest.approx(vector(photo, "layout").reshape(64, 3)[:16], abs=0.01)


def test_reading_the_version_does_not_load_opencv():
    code = "import sys; from indexer.vision.regions import VERSION; sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

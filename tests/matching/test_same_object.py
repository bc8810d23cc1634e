import cv2
import numpy as np
import pytest
from skimage import data

from indexer.vision.matching import same_object
from indexer.vision.matching.result import Match

CORNERS = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
HUNG_AT = np.float32([[0.55, 0.2], [0.92, 0.3], [0.85, 0.85], [0.48, 0.7]])


def match(prototype, target):
    return same_object.match(same_object.prepare(prototype), same_object.prepare(target))


def test_a_print_is_found_askew_and_dimmed_in_another_photo():
    poster, wall = data.astronaut(), data.coffee()
    warp = cv2.getPerspectiveTransform(CORNERS * 512, HUNG_AT * np.float32([600, 400]))
    dim = cv2.GaussianBlur(poster, (0, 0), 1) // 3 * 2
    cv2.warpPerspective(dim, warp, (600, 400), wall, borderMode=cv2.BORDER_TRANSPARENT)

    found = match(poster, wall)

    assert found.score > 0.8
    assert found.box == pytest.approx([0.48, 0.2, 0.92, 0.85], abs=0.12)
    here, there = np.float32(found.pairs)[..., :2].swapaxes(0, 1)
    expected = cv2.perspectiveTransform(here[None], cv2.getPerspectiveTransform(CORNERS, HUNG_AT))
    assert there == pytest.approx(expected[0], abs=0.025)


def test_an_object_is_found_from_another_viewpoint():
    left, right, _ = data.stereo_motorcycle()
    assert match(left, right).score > 0.9


@pytest.mark.parametrize("other", [data.coffee, data.chelsea, data.rocket, data.hubble_deep_field])
def test_another_photo_does_not_match(other):
    assert match(data.astronaut(), other()) == Match()


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (200, 200)])
def test_a_blank_picture_matches_nothing(size):
    blank = np.zeros((*size, 3), np.uint8)
    assert match(blank, data.coffee()) == match(data.coffee(), blank) == Match()

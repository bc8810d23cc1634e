import cv2
import numpy as np
import pytest
from skimage import data

from indexer.vision.matching import same_shape
from indexer.vision.matching.result import Match

HORSE = (~data.horse()).astype(np.uint8)
ANGLES = np.linspace(0, 2 * np.pi, 10, endpoint=False)
OTHERS = {
    "star": np.exp(1j * ANGLES) * np.tile([160, 65], 5),
    "box": np.array([-150 - 90j, 150 - 90j, 150 + 90j, -150 + 90j]),
    "table": np.array(
        [-150 - 90j, 150 - 90j, 150 + 120j, 110 + 120j, 110, -110, -110 + 120j, -150 + 120j]
    ),
}


def polygon(corners):
    points = np.int32(np.column_stack([corners.real + 200, corners.imag + 164]))
    return cv2.fillPoly(np.zeros_like(HORSE), [points], 1)


def placed(angle=0, scale=0.8, centre=(240, 200), stretch=1):
    transform = cv2.getRotationMatrix2D((0, 0), angle, scale) * [stretch, 1, 1]
    transform[:, 2] = centre - transform[:, :2] @ (200, 164)
    return transform


def picture(mask, transform, colour=(40, 30, 20), background=(220, 220, 220)):
    shown = cv2.warpAffine(mask, transform, (480, 400))[..., None]
    return np.where(shown, np.uint8(colour), np.uint8(background))


def match(target):
    prototype = same_shape.prepare(picture(HORSE, placed()))
    return same_shape.match(prototype, same_shape.prepare(target))


def test_a_photo_matches_itself_perfectly():
    assert match(picture(HORSE, placed())).score == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "target",
    [
        picture(HORSE, placed(), (250, 220, 90), (20, 40, 120)),
        picture(HORSE, placed(angle=70)),
        picture(HORSE, placed(scale=0.55, centre=(320, 260))),
        picture(HORSE, placed(stretch=-1)),
        picture(HORSE, placed(stretch=1.2)),
    ],
    ids=["recoloured", "turned", "smaller", "facing the other way", "longer"],
)
def test_the_shape_is_still_found(target):
    rival = max(match(picture(polygon(corners), placed())).score for corners in OTHERS.values())
    assert match(target).score > max(0.3, 2 * rival)


def test_parts_correspond_on_a_cluttered_background():
    moved = placed(angle=25, scale=0.6, centre=(300, 220))
    found = match(picture(HORSE, moved, (250, 250, 250), cv2.resize(data.chelsea(), (480, 400))))

    here, there = np.array(found.pairs)[..., :2].swapaxes(0, 1) * (480, 400)
    expected = cv2.transform(cv2.transform(here[None], cv2.invertAffineTransform(placed())), moved)
    assert np.median(np.linalg.norm(there - expected[0], axis=1)) < 12
    y, x = cv2.warpAffine(HORSE, moved, (480, 400)).nonzero()
    around = np.array([x.min(), y.min(), x.max(), y.max()]) / (480, 400, 480, 400)
    assert found.box == pytest.approx(around.tolist(), abs=0.08)


@pytest.mark.parametrize("photo", [data.astronaut, data.coffee, data.hubble_deep_field])
def test_clutter_alone_does_not_match(photo):
    assert match(photo()).score < 0.15


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (200, 200)])
def test_a_blank_picture_matches_nothing(size):
    blank, horse = map(
        same_shape.prepare, (np.zeros((*size, 3), np.uint8), picture(HORSE, placed()))
    )
    assert same_shape.match(blank, horse) == same_shape.match(horse, blank) == Match()

from types import SimpleNamespace

import numpy as np
import pytest

from indexer.vision import boxes
from indexer.vision.detections import Look, detect
from indexer.vision.labels import COCO_IDS, OBJECTS
from indexer.vision.networks import inference

DOG = OBJECTS.index("object:dog")


def dogs(*found, side=0.2):
    """DETR's answer, from the middle of each dog across the photo and the belief in it."""
    logits, outlines = np.full((3, len(found), 92), -30.0), np.full((3, len(found), 4), side)
    middles, beliefs = np.transpose(found)
    logits[..., COCO_IDS[DOG]], logits[..., -1] = np.log(beliefs), np.log1p(-beliefs)
    outlines[..., 0] = middles
    return inference.Proposals(logits, outlines, np.ones((len(found), 256)))


def test_what_both_looks_saw_is_one_detection_and_the_rest_stay_apart():
    first, second = dogs((0.2, 0.9), (0.5, 0.6)), dogs((0.8, 0.7), (0.22, 0.9))
    looks = {inference.quick_proposals: first, inference.proposals: second}
    seen = detect(SimpleNamespace(proposals=looks.get))
    assert seen.boxes[:, [0, 2]].mean(axis=1) == pytest.approx([0.21, 0.5, 0.8])
    assert np.allclose(seen.beliefs[:, -1, :, DOG], [[0.9, 0.6, 0], [0.9, 0, 0.7]])


@pytest.mark.parametrize(
    ("belief", "side", "second"),
    [(0.5, 0.05, "close_proposals"), (0.05, 0.05, "proposals"), (0.5, 0.3, "proposals")],
)
def test_only_a_small_suspect_earns_a_close_look(belief, side, second):
    asked = []

    def proposals(look):
        asked.append(look.__name__)
        return dogs((0.5, belief), side=side)

    detect(SimpleNamespace(proposals=proposals))
    assert asked == ["quick_proposals", second]


def test_the_mirrored_look_boxes_a_thing_where_it_is(photo):
    def box(proposals):
        look = Look.of(proposals)
        return look.boxes[-1, look.beliefs[-1, :, OBJECTS.index("object:person")].argmax()]

    image = photo("astronaut.png").reduce(2)
    direct, mirrored = box(inference.proposals(image)), box(inference.quick_proposals(image))
    assert direct[[0, 2]].mean() < 0.45
    assert boxes.overlaps(direct, mirrored) > 0.85

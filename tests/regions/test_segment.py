import numpy as np
import pytest
from skimage import data, measure

from indexer.vision import regions
from indexer.vision.regions.arrays import shrink
from tests.regions.drawing import DISC, X, box, grey, painted


def best_overlap(labels, mask):
    found = labels == np.bincount(labels[mask]).argmax()
    return (found & mask).sum() / (found | mask).sum()


def test_plain_shapes_come_out_whole():
    sky, door = box(0, 0, 160, 25), box(125, 60, 150, 120)
    labels = regions.segment(painted((sky, "skyblue"), (DISC, "red"), (door, "navy")))
    assert labels.max() == 3
    assert min(best_overlap(labels, mask) for mask in (sky, DISC, door)) > 0.95


def test_an_edge_of_hue_alone_divides():
    labels = regions.segment(painted((DISC, "#c85050"), background="#50c850"))
    assert best_overlap(labels, DISC) > 0.95


def test_a_texture_is_one_region_and_apart_from_a_plain_area_of_its_colour():
    grass = data.grass()[:120, :160]
    labels = regions.segment(grey(np.where(X < 80, grass, grass.mean())))
    assert best_overlap(labels, X < 80) > 0.85


@pytest.mark.parametrize("photo", [data.astronaut, data.coffee, data.rocket, data.chelsea])
def test_a_photo_has_a_few_connected_regions_largest_first(photo):
    labels = regions.segment(shrink(photo(), 160))
    sizes = np.bincount(labels.ravel()).tolist()
    assert 3 <= len(sizes) <= 20
    assert sizes == sorted(sizes, reverse=True)
    assert measure.label(labels + 1).max() == len(sizes)


@pytest.mark.parametrize("size", [(1, 1), (1, 50), (3, 2), (64, 64)])
@pytest.mark.parametrize("brightest", [0, 255], ids=["blank", "noise"])
def test_any_picture_can_be_segmented_and_described(size, brightest):
    pixels = np.random.default_rng(0).integers(0, brightest + 1, (*size, 3), np.uint8)
    labels = regions.segment(pixels)
    found = regions.Describer(pixels, labels * 0)(labels == np.unique(labels)[:, None, None])
    assert found["area"].sum() == pytest.approx(1, abs=0.01)

import numpy as np
import pytest
from PIL import Image, ImageOps

from indexer.vision import phrases
from indexer.vision.analysers import GLANCE, analyse
from indexer.vision.arrays import sigmoid
from indexer.vision.evidence import SPACES
from indexer.vision.networks.runtime import side_by_side
from tests.library import SAMPLES


def glance(image):
    return analyse([GLANCE], image)["glance"]


@pytest.fixture(scope="module")
def glanced(photo):
    return dict(zip(SAMPLES, side_by_side(glance, map(photo, SAMPLES)), strict=True))


@pytest.mark.parametrize(
    ("label", "shown", "absent"),
    [
        ("object:person", "astronaut.png", "coffee.png"),
        ("object:motorcycle", "motorcycle.png", "astronaut.png"),
        ("stuff:sky", "rocket.jpg", "motorcycle.png"),
        ("stuff:skin", "astronaut.png", "rocket.jpg"),
        ("setting:indoors", "coffee.png", "cameraman.png"),
        ("setting:outdoors", "cameraman.png", "coffee.png"),
    ],
)
def test_what_is_plain_is_seen(glanced, label, shown, absent):
    assert glanced[shown].scores[label] > 0.5 > glanced[absent].scores.get(label, 0)


@pytest.mark.parametrize("name", ["cat.png", "coffee.png", "grass.png", "rocket.jpg", "stars.jpg"])
def test_people_are_not_presumed(glanced, name):
    assert glanced[name].scores.get("object:person", 0) < 0.4


def test_a_close_up_is_none_of_the_scenes(glanced):
    assert sum(p for label, p in glanced["cat.png"].scores.items() if "scene:" in label) < 0.5


def test_a_mirrored_crop_is_most_like_its_original(glanced, photo):
    copy = glance(ImageOps.mirror(ImageOps.crop(photo("motorcycle.png"), 60)))
    space = SPACES["content"]
    likeness = {name: found.vectors[space] @ copy.vectors[space] for name, found in glanced.items()}
    assert max(likeness, key=likeness.get) == "motorcycle.png"


@pytest.mark.parametrize(("text", "name"), [("biker", "motorcycle.png"), ("snack", "coffee.png")])
def test_a_word_without_a_detector_matches_softly(glanced, text, name):
    space, weights, bias = phrases.probe(text)
    scores = {key: sigmoid(weights @ found.vectors[space] + bias) for key, found in glanced.items()}
    assert max(scores, key=scores.get) == name


def test_findings_do_not_depend_on_what_other_threads_do(glanced, photo):
    alone = glance(photo("rocket.jpg"))
    assert alone.to_bytes() == glanced["rocket.jpg"].to_bytes()


def test_the_content_vector_has_unit_length():
    blank = glance(Image.new("RGB", (64, 64)))
    assert np.linalg.norm(blank.vectors[SPACES["content"]]) == pytest.approx(1, abs=0.01)

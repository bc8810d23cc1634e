from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data

from indexer.vision import boxes, wildlife
from indexer.vision.evidence import TRAITS, kind_of
from indexer.vision.labels import IMAGENET, OBJECTS, all_labels


def sure(found, label):
    """The regions that are likelier than not, from left to right."""
    chosen = found.regions[(np.array(found.labels) == label) & (found.regions["probability"] > 0.5)]
    return chosen[np.argsort(chosen["centre"][:, 0])]


def beside(*images):
    canvas = Image.new("RGB", (400 * len(images), 400))
    for i, image in enumerate(images):
        canvas.paste(ImageOps.fit(image, (400, 400)), (400 * i, 0))
    return canvas


@pytest.fixture(scope="module")
def twins(study, photo):
    return study(beside(photo("astronaut.png"), ImageOps.mirror(photo("astronaut.png"))))


@pytest.mark.parametrize("label", ["object:person", "face:face"])
def test_each_instance_is_counted_once(twins, label):
    left, right = sure(twins, label)
    assert left["centre"][0] < 0.5 < right["centre"][0]


def test_a_face_is_boxed_where_it_is(twins):
    brow_to_chin = np.array([0.17, 0.1, 0.27, 0.35])
    assert boxes.overlaps(sure(twins, "face:face")[0]["box"], brow_to_chin) > 0.5


def test_an_objects_colour_is_its_own(twins):
    traits = dict(zip(TRAITS, sure(twins, "object:person")[0]["traits"] / 255, strict=True))
    assert traits["orange"] > max(traits["blue"], traits["grey"])
    assert traits["foreground"] > 0.5


def test_only_declared_labels_are_emitted_and_they_fit_the_budget(twins):
    assert {*twins.scores, *twins.labels} <= set(all_labels())
    assert len(twins.to_bytes()) < 10_000


def test_a_cat_is_not_a_person_and_has_no_face(study, photo):
    scores = study(photo("cat.png")).scores
    assert scores["object:cat"] > 0.5
    assert max(scores.get("object:person", 0), scores.get("face:face", 0)) < 0.3


def test_a_fine_class_has_a_place(study, photo):
    found = study(beside(photo("grass.png"), photo("coffee.png")))
    (espresso,) = sure(found, "imagenet:n07920052")
    assert espresso["centre"][0] > 0.5


def test_connected_stuff_is_one_region_in_the_background(study, photo):
    sky = max(sure(study(photo("cameraman.png")), "stuff:sky"), key=lambda region: region["area"])
    assert sky["area"] > 0.15
    assert sky["centre"][1] < 0.4
    assert sky["traits"][TRAITS.index("foreground")] < 64


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(1, 1), (1024, 2)])
def test_a_blank_sliver_holds_no_objects(study, size):
    found = study(Image.new("RGB", size, "white"))
    assert np.isfinite(list(found.scores.values())).all()
    assert all(p < 0.4 for label, p in found.scores.items() if kind_of(label) in ("object", "face"))


@pytest.mark.parametrize("paper", ["white", "grey", "black", None])
def test_a_blank_or_a_scanned_page_is_no_scenery(study, paper):
    image = Image.new("RGB", (800, 600), paper) if paper else Image.fromarray(data.page())
    scores = study(image.convert("RGB")).scores
    assert not [x for x, p in scores.items() if kind_of(x) in ("stuff", "scene") and p > 0.4]
    assert scores.get("setting:night", 0) < 0.4


@pytest.mark.parametrize(
    ("synset", "giraffe"), [("n02130308", 0.2), ("n02437616", 1), ("n02123045", 1)], ids=str
)
def test_only_a_sure_stranger_casts_doubt_on_an_animal(synset, giraffe):
    """A cheetah, a llama and a tabby."""
    maps = 20.0 * (np.array(IMAGENET) == f"imagenet:{synset}")[None, None]
    trust = dict(zip(OBJECTS, wildlife.trust(SimpleNamespace(class_maps=maps)), strict=True))
    assert (trust["object:giraffe"], trust["object:person"]) == (giraffe, 1)

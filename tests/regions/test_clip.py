import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from indexer.errors import ModelUnavailable
from indexer.vision import clip, phrases
from indexer.vision.analysers import analyse
from indexer.vision.arrays import sigmoid, unit
from tests.regions import tiny_clip


@pytest.fixture(scope="module", params=["clip", "siglip"])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    subprocess.run([sys.executable, tiny_clip.__file__, request.param, folder], check=True)
    return folder


@pytest.fixture(autouse=True)
def own_model_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("CBIR_MODEL_CACHE", str(tmp_path_factory.getbasetemp() / "clip-models"))


@pytest.fixture
def model(folder, monkeypatch):
    monkeypatch.setenv("CBIR_CLIP_MODEL", str(folder))
    (model,) = clip.analysers()
    model.prepare()
    return model


def test_a_phrase_finds_its_pictures_and_only_those(model):
    random = np.random.default_rng(1)
    images = [tiny_clip.picture(*thing, random, (200, 180)) for thing in tiny_clip.THINGS]
    found = [analyse([model], image)[model.name].vectors for image in images]

    for thing in tiny_clip.THINGS:
        space, weights, bias = phrases.probe(" ".join(thing).title())
        fits = sigmoid(np.array([vectors[space] for vectors in found]) @ weights + bias) > 0.5
        assert fits.tolist() == [other == thing for other in tiny_clip.THINGS]


def test_the_converted_model_agrees_with_transformers(model, folder):
    expected = np.load(folder / "example.npz")
    assert model.image_vector(Image.open(folder / "example.png")) @ expected["image"] > 0.999

    red_circle, any_photo = expected["texts"][[0, 6]].sum(0), expected["texts"][-2:].sum(0)
    weights, _ = model.probe("red circle")
    assert unit(weights) @ unit(unit(red_circle) - unit(any_photo)) > 0.999


def test_a_phrase_longer_than_the_model_reads_is_cut_short(model):
    assert np.isfinite(model.probe("red circle " * 200)[0]).all()


def test_it_is_off_by_default(monkeypatch):
    monkeypatch.delenv("CBIR_CLIP_MODEL", raising=False)
    assert clip.analysers() == ()


def test_the_space_follows_the_weights_and_not_their_folder(tmp_path):
    for name, weights in ("first", b"1"), ("copy", b"1"), ("tuned", b"2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").write_bytes(weights * 100_000)
    first, copy, tuned = (clip.Model(str(tmp_path / n)).space for n in ("first", "copy", "tuned"))
    assert first == copy != tuned


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(ModelUnavailable, match=r"CBIR_CLIP_MODEL is .*gone, which is no folder"):
        clip.Model(str(tmp_path / "gone")).prepare()


@pytest.mark.parametrize(
    ("config", "kind"), [('{"model_type": "bert"}', "bert"), ("[]", "not given"), ("", "not given")]
)
def test_another_kind_of_model_is_refused(tmp_path, config, kind):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(ModelUnavailable, match=rf"its type is {kind}.*CLIP or SigLIP"):
        clip.Model(str(tmp_path)).prepare()

import pickle
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction

import numpy as np
import onnx
import pytest
from PIL import Image
from safetensors.numpy import save_file

from cbir.search import search
from indexer.errors import ModelUnavailable
from indexer.vision import clip, phrases
from indexer.vision.analysers import analyse
from indexer.vision.arrays import sigmoid, unit
from indexer.vision.clip import checkpoint, convert, rounding
from indexer.vision.evidence import SPACES
from indexer.vision.networks import graph
from tests.library import add_photo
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


def least_agreement(model, folder):
    """The lowest cosine with what Transformers makes of a picture and of each caption."""
    expected = dict(np.load(folder / "example.npz"))
    image = model.image_vector(Image.open(folder / "example.png")) @ expected.pop("image")
    return min(image, *(model.meanings.of_text(text) @ vector for text, vector in expected.items()))


def operators(path):
    return {node.op_type for node in onnx.load(path).graph.node}


def test_the_float_towers_agree_with_transformers(folder, tmp_path, monkeypatch):
    convert.convert(folder, tmp_path / "exact", exact=True)
    monkeypatch.setattr(clip.Model, "_folder", tmp_path / "exact")
    assert least_agreement(clip.Model(str(folder)), folder) > 0.9999


def test_the_8_bit_towers_nearly_agree_with_transformers(model, folder):
    assert least_agreement(model, folder) > 0.99
    for tower in "image.onnx", "text.onnx":
        assert "DynamicQuantizeMatMul" in operators(model._folder / tower)


def test_a_tower_that_8_bits_would_spoil_stays_in_floats(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "WEIGHT_LIMIT", 1)
    convert.convert(folder, tmp_path / "coarse", exact=False)
    assert "DynamicQuantizeMatMul" not in operators(tmp_path / "coarse/image.onnx")


def test_a_layer_with_one_huge_input_stays_in_floats():
    def build(graph):
        x = graph.input("input", np.float32, [1, 4, 64])
        outputs = [
            graph.linear(x, "t.layers.calm"),
            graph.linear(graph.op("Exp", x), "t.layers.wild"),
        ]
        return graph.op("ReduceSum", graph.op("Add", *outputs), np.array([1]), keepdims=0)

    weights = {}
    for layer in "t.layers.calm", "t.layers.wild":
        weights |= {f"{layer}.weight": np.eye(64, dtype="f"), f"{layer}.bias": np.zeros(64, "f")}
    sample = np.random.default_rng(0).normal(size=(4, 64)).astype("f")
    sample[0, 0] = 8
    assert list(rounding.statistics_for(build, weights, [sample])) == ["t.layers.calm"]


def test_converting_needs_no_pytorch(folder, tmp_path):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None);"
        f"from {convert.__name__} import main; main(*sys.argv[1:])"
    )
    subprocess.run([sys.executable, "-c", script, folder, tmp_path / "made", "int8"], check=True)
    assert (tmp_path / "made/image.onnx").exists()


def test_pickled_and_sharded_weights_read_alike(folder, tmp_path):
    shutil.copy(folder / "pickled.bin", tmp_path / "pytorch_model.bin")
    plain, pickled, halved = map(checkpoint.weights, (folder, tmp_path, folder / "shards"))
    assert plain.keys() == pickled.keys() == halved.keys()
    for name, array in plain.items():
        np.testing.assert_array_equal(pickled[name], array, strict=True)
        np.testing.assert_allclose(halved[name], array, rtol=2**-8, strict=True)


def test_a_pickle_of_anything_but_tensors_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "pytorch_model.bin", "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps({"weight": Fraction(1, 2)}))
    with pytest.raises(ValueError, match=r"holds fractions\.Fraction"):
        checkpoint.weights(tmp_path)


def test_a_phrase_longer_than_the_model_reads_is_cut_short(model):
    assert np.isfinite(model.probe("red circle " * 200)[0]).all()


def test_the_soft_match_stands_in_until_a_photo_has_its_vector(model, db):
    def fitting(probe):
        return unit(probe.weights)

    text = "red circle"
    soft = {SPACES["content"]: fitting(phrases.soft_probe(text))}
    add_photo("waiting.jpg", vectors=soft)
    add_photo("studied.jpg", vectors=soft | {model.space: -fitting(phrases.probe(text))})
    assert [hit.photo.name for hit in search(f'about:"{text}"').hits] == ["waiting.jpg"]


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
    ("config", "reason"),
    [
        ('{"model_type": "bert"}', "its type is bert"),
        ('{"model_type": "clip"}', "it has no model.safetensors"),
        ("[]", "its config.json is missing or damaged"),
    ],
)
def test_another_kind_of_model_is_refused(tmp_path, config, reason):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(ModelUnavailable, match=rf"{reason}.*CLIP or SigLIP"):
        clip.Model(str(tmp_path)).prepare()


def test_a_checkpoint_with_a_layer_missing_is_refused(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    weights = checkpoint.weights(folder)
    del weights["text_model.encoder.layers.1.layer_norm1.weight"]
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ModelUnavailable, match=r"it lacks text_model\.encoder\.layers\.1\."):
        clip.Model(str(tmp_path)).prepare()

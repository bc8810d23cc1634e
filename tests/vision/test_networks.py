"""Our ONNX graphs against the reference implementations, and 8-bit arithmetic against floats."""

import numpy as np
import pytest
import timm
import torch
import transformers
from safetensors.torch import load_file

from indexer.vision.arrays import softmax, unit
from indexer.vision.networks import architectures, inference, runtime, store


def as_tensor(pixels):
    scaled = (pixels - architectures.IMAGENET_MEAN) / architectures.IMAGENET_DEVIATION
    return torch.from_numpy(scaled).permute(2, 0, 1)[None]


def checkpoint(network):
    return store.fetch(network, "config.json").parent


def in_floats(network, inputs):
    session = runtime.open_session(store.converted(network, "float") / "model.onnx")
    return session.run(None, inputs)


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def test_dinov2(photo):
    pixels = inference.fitted(photo("cat.png"), inference.GLANCE_PATCHES, inference.PATCH, 1)
    _, (exact,), (halfway,) = in_floats(store.DINOV2, inference.dinov2_inputs(pixels))
    reference = transformers.Dinov2Model.from_pretrained(checkpoint(store.DINOV2))
    expected = reference(as_tensor(pixels), output_hidden_states=True)
    assert np.allclose(exact, expected.last_hidden_state[0], atol=0.01)
    assert np.allclose(halfway, reference.layernorm(expected.hidden_states[6])[0], atol=0.01)

    summaries, patches, _ = inference.glance_tokens(photo("cat.png"))
    quantised = np.vstack([summaries[-1], *patches])
    assert (unit(quantised) * unit(exact)).sum(axis=1).mean() > 0.98


def test_detr(photo):
    inputs = inference.detr_inputs(inference.fitted(photo("coffee.png"), 150, inference.CELL, 1))
    logits, boxes, _ = in_floats(store.DETR, inputs)
    model = transformers.DetrForObjectDetection.from_pretrained(checkpoint(store.DETR))
    reference = model(as_tensor(inputs["pixels"][0]))
    assert np.allclose(logits[0, -100:], reference.logits[0], atol=0.01)
    assert np.allclose(boxes[0, -100:], reference.pred_boxes[0], atol=0.001)

    quantised = runtime.run(store.DETR, **inputs)[0]
    exact_best, quantised_best = (softmax(x[0, -100:]).max(axis=0) for x in (logits, quantised))
    assert (quantised_best[exact_best > 0.95] > 0.8).all()
    assert (quantised_best[exact_best < 0.05] < 0.2).all()


def test_resnet(photo):
    image = photo("coffee.png")
    reference = timm.create_model("resnet50").eval()
    reference.load_state_dict(load_file(store.fetch(store.RESNET, "model.safetensors")))
    pixels = inference.fitted(image, inference.CLASSIFIER_CELLS, inference.CELL, 1)
    exact = in_floats(store.RESNET, {"pixels": pixels[None]})[0].mean(axis=(0, 1))
    assert np.allclose(exact, reference(as_tensor(pixels))[0], atol=0.01)

    quantised = inference.class_maps(image).mean(axis=(0, 1))
    assert softmax(quantised) == pytest.approx(softmax(exact), abs=0.1)


def test_minilm():
    vector = inference.text_vector("two kids surfing")
    folder = checkpoint(store.MINILM)
    tokens = transformers.AutoTokenizer.from_pretrained(folder)("two kids surfing")
    states = transformers.BertModel.from_pretrained(folder)(torch.tensor([tokens.input_ids]))
    assert np.allclose(vector, unit(states.last_hidden_state[0].mean(dim=0).numpy()), atol=1e-4)

"""The pretrained networks, written as ONNX graphs straight from their checkpoints.

Doing without PyTorch's exporter saves users its five gigabytes and minutes of tracing, and leaves
out every operation that inference does not need. Tests compare each with its reference.
Each function returns the graph's outputs by name. Those that take pixels take them in batches.
"""

from __future__ import annotations

import numpy as np

from indexer.vision.arrays import Array
from indexer.vision.networks.graph import Graph, Maps

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


def dinov2_positions(graph: Graph) -> dict[str, str]:
    """The position embeddings for a grid of patches: a graph apart, as they can be reused."""
    table = graph.weights["embeddings.position_embeddings"][0, 1:].T.reshape(1, 384, 37, 37)
    sizes = graph.input("grid", np.int64, [2])
    # Cubic resizing is slow, but linear: resize two identity matrices, and multiply by those.
    identity = np.eye(37, dtype=np.float32)[None, None]
    rows, columns = (graph.op("Gather", sizes, np.array([axis])) for axis in (0, 1))
    down = graph.op("Resize", identity, "", "", rows, mode="cubic", axes=[2])
    across = graph.op("Resize", identity, "", "", columns, mode="cubic", axes=[3])
    resized = graph.op("MatMul", graph.op("MatMul", down, table), across)
    return {"positions": as_tokens(graph, resized)}


def dinov2(graph: Graph) -> dict[str, str]:
    weights, patches = graph.weights, "embeddings.patch_embeddings.projection"
    kernel = weights[f"{patches}.weight"], weights[f"{patches}.bias"]
    x = as_tokens(graph, graph.op("Conv", _pixels(graph), *kernel, strides=[14, 14]))
    x = graph.op("Add", x, graph.input("positions", np.float32, ["batch", "patches", 384]))
    first = weights["embeddings.cls_token"] + weights["embeddings.position_embeddings"][:, :1]
    x = graph.op("Concat", _for_each(graph, x, first), x, axis=1)
    states = []
    for layer in (f"encoder.layer.{i}" for i in range(12)):
        y = graph.normalise(x, f"{layer}.norm1", 1e-6)
        parts = [graph.linear(y, f"{layer}.attention.attention.{part}") for part in _PARTS]
        y = graph.op("MultiHeadAttention", *parts, num_heads=6)
        gain = weights[f"{layer}.layer_scale1.lambda1"]
        x = graph.op("Add", x, graph.linear(y, f"{layer}.attention.output.dense", gain=gain))
        y = graph.linear(graph.normalise(x, f"{layer}.norm2", 1e-6), f"{layer}.mlp.fc1")
        gain = weights[f"{layer}.layer_scale2.lambda1"]
        x = graph.op("Add", x, graph.linear(graph.op("Gelu", y), f"{layer}.mlp.fc2", gain=gain))
        states.append(x)
    summaries = [graph.op("Gather", each, np.array([0]), axis=1) for each in states[-4:]]
    return {
        "summaries": graph.normalise(graph.op("Concat", *summaries, axis=1), "layernorm", 1e-6),
        "tokens": graph.normalise(x, "layernorm", 1e-6),
        "halfway": graph.normalise(states[5], "layernorm", 1e-6),
    }


def resnet(graph: Graph) -> dict[str, str]:
    """Class activation maps, whose mean is the classifier's logits."""
    features = as_tokens(graph, _resnet_trunk(graph, ""))
    return {"activations": graph.linear(features, "fc")}


def detr(graph: Graph) -> dict[str, str]:
    """The predictions of the last three decoder layers in turn, and the last one's states."""
    features = as_tokens(graph, _resnet_trunk(graph, "model.backbone.conv_encoder.model."))
    memory = graph.linear(features, "model.input_projection")
    positions = graph.input("positions", np.float32, ["batch", "cells", 256])
    for layer in (f"model.encoder.layers.{i}" for i in range(6)):
        placed = graph.op("Add", memory, positions)
        memory = _detr_attention(graph, f"{layer}.self_attn", memory, placed, placed, memory)
        memory = _detr_feed_forward(graph, layer, memory)
    keys = graph.op("Add", memory, positions)
    queries = graph.weights["model.query_position_embeddings.weight"][None]
    x = _for_each(graph, memory, np.zeros_like(queries))
    states = []
    for layer in (f"model.decoder.layers.{i}" for i in range(6)):
        placed = graph.op("Add", x, queries)
        x = _detr_attention(graph, f"{layer}.self_attn", x, placed, placed, x)
        placed = graph.op("Add", x, queries)
        x = _detr_attention(graph, f"{layer}.encoder_attn", x, placed, keys, memory)
        x = _detr_feed_forward(graph, layer, x)
        states.append(graph.normalise(x, "model.decoder.layernorm", 1e-5))
    x = boxes = graph.op("Concat", *states[-3:], axis=1)
    for i, activation in enumerate(["Relu", "Relu", "Sigmoid"]):
        boxes = graph.op(activation, graph.linear(boxes, f"bbox_predictor.layers.{i}"))
    logits = graph.linear(x, "class_labels_classifier")
    return {"logits": logits, "boxes": boxes, "states": states[-1]}


def minilm(graph: Graph) -> dict[str, str]:
    weights = graph.weights
    ids = graph.input("ids", np.int64, [1, "tokens"])
    places = graph.input("places", np.int64, [1, "tokens"])
    words = graph.op("Gather", weights["embeddings.word_embeddings.weight"], ids)
    first_sentence = weights["embeddings.token_type_embeddings.weight"][0]
    table = weights["embeddings.position_embeddings.weight"] + first_sentence
    x = graph.op("Add", words, graph.op("Gather", table, places))
    x = graph.normalise(x, "embeddings.LayerNorm", 1e-12)
    for layer in (f"encoder.layer.{i}" for i in range(6)):
        parts = [graph.linear(x, f"{layer}.attention.self.{part}") for part in _PARTS]
        y = graph.op("MultiHeadAttention", *parts, num_heads=12)
        x = graph.op("Add", x, graph.linear(y, f"{layer}.attention.output.dense"))
        x = graph.normalise(x, f"{layer}.attention.output.LayerNorm", 1e-12)
        y = graph.op("Gelu", graph.linear(x, f"{layer}.intermediate.dense"))
        x = graph.op("Add", x, graph.linear(y, f"{layer}.output.dense"))
        x = graph.normalise(x, f"{layer}.output.LayerNorm", 1e-12)
    return {"tokens": x}


_PARTS = "query", "key", "value"


def _pixels(graph: Graph) -> str:
    x = graph.input("pixels", np.uint8, ["batch", "height", "width", 3])
    x = graph.cast(graph.op("Transpose", x, perm=[0, 3, 1, 2]))
    x = graph.op("Sub", x, IMAGENET_MEAN[:, None, None])
    return graph.op("Mul", x, 1 / IMAGENET_DEVIATION[:, None, None])


def _for_each(graph: Graph, batch: str, tokens: Array) -> str:
    """The same tokens for every photo of the batch."""
    size = graph.op("Concat", graph.op("Shape", batch, end=1), np.array([1, 1]), axis=0)
    return graph.op("Expand", tokens, size)


def as_tokens(graph: Graph, maps: str) -> str:
    return graph.op("Transpose", graph.op("Reshape", maps, np.array([0, 0, -1])), perm=[0, 2, 1])


def _resnet_trunk(graph: Graph, prefix: str) -> str:
    def kernel(convolution: str, norm: str) -> tuple[Array, Array]:
        gain, bias, mean, variance = (
            graph.weights[f"{prefix}{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / np.sqrt(variance + 1e-5)
        weight = graph.weights[f"{prefix}{convolution}.weight"]
        return weight * gain[:, None, None, None], bias - mean * gain

    def convolve(x: Maps, block: str, i: int, gain: Array | None, stride: int = 1) -> Maps:
        name = f"{block}.conv{i}"
        folded = kernel(name, f"{block}.bn{i}")
        return graph.convolve(x, name, folded, gain, stride=stride, relu=i < 3)

    stem = graph.op("Conv", _pixels(graph), *kernel("conv1", "bn1"), pads=[3] * 4, strides=[2, 2])
    stem = graph.op("Relu", stem)
    stem = graph.op("MaxPool", stem, kernel_shape=[3, 3], pads=[1] * 4, strides=[2, 2])
    x = graph.quantise(stem, "stem")
    for stage, depth in enumerate([3, 4, 6, 3], 1):
        blocks = [f"layer{stage}.{i}" for i in range(depth)]
        gain = graph.gain(*blocks)  # maps that are added together must share one
        for block in blocks:
            stride = 2 if block == blocks[0] and stage > 1 else 1
            y = convolve(x, block, 1, graph.gain(f"{block}.conv1"))
            y = convolve(y, block, 2, graph.gain(f"{block}.conv2"), stride)
            y = convolve(y, block, 3, gain)
            if block == blocks[0]:
                name = f"{block}.downsample"
                folded = kernel(f"{name}.0", f"{name}.1")
                x = graph.convolve(x, name, folded, gain, stride=stride, relu=False)
            x = graph.add_relu(x, y, block)
    return graph.dequantise(x)


def _detr_attention(graph: Graph, name: str, x: str, query: str, key: str, value: str) -> str:
    sources = {"q": query, "k": key, "v": value}
    parts = [graph.linear(y, f"{name}.{part}_proj") for part, y in sources.items()]
    y = graph.op("MultiHeadAttention", *parts, num_heads=8)
    y = graph.linear(y, f"{name}.out_proj")
    return graph.normalise(graph.op("Add", x, y), f"{name}_layer_norm", 1e-5)


def _detr_feed_forward(graph: Graph, layer: str, x: str) -> str:
    y = graph.linear(graph.op("Relu", graph.linear(x, f"{layer}.fc1")), f"{layer}.fc2")
    return graph.normalise(graph.op("Add", x, y), f"{layer}.final_layer_norm", 1e-5)

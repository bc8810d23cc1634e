"""The image and text towers of CLIP and SigLIP, written as ONNX graphs from their checkpoints.

Each function returns the tensor of one vector, which is not of unit length.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from indexer.vision.arrays import Array
from indexer.vision.networks.architectures import as_tokens
from indexer.vision.networks.graph import Graph


@dataclass(frozen=True)
class Tower:
    kind: str  # clip or siglip
    layers: int
    heads: int
    activation: str
    epsilon: float


def image(graph: Graph, tower: Tower, side: int, mean: Array, deviation: Array) -> str:
    weights, name = graph.weights, "vision_model"
    x = graph.input("input", np.uint8, [1, side, side, 3])
    x = graph.op("Div", graph.op("Sub", graph.op("Cast", x, to=TensorProto.FLOAT), mean), deviation)
    kernel = weights[f"{name}.embeddings.patch_embedding.weight"]
    x = graph.op("Transpose", x, perm=[0, 3, 1, 2])
    x = as_tokens(graph, graph.op("Conv", x, kernel, strides=kernel.shape[2:]))
    positions = weights[f"{name}.embeddings.position_embedding.weight"]
    if tower.kind == "siglip":
        x = graph.op("Add", x, positions + weights[f"{name}.embeddings.patch_embedding.bias"])
        x = _encoder(graph, tower, name, x)
        return _pooled(graph, tower, graph.normalise(x, f"{name}.post_layernorm", tower.epsilon))
    x = graph.op("Concat", weights[f"{name}.embeddings.class_embedding"][None, None], x, axis=1)
    x = graph.normalise(graph.op("Add", x, positions), f"{name}.pre_layrnorm", tower.epsilon)
    x = graph.op("Gather", _encoder(graph, tower, name, x), np.int64(0), axis=1)
    x = graph.normalise(x, f"{name}.post_layernorm", tower.epsilon)
    return graph.op("MatMul", x, weights["visual_projection.weight"].T)


def text(graph: Graph, tower: Tower) -> str:
    """The last token stands for the text: pad it for SigLIP, as in training, and not for CLIP."""
    weights, name = graph.weights, "text_model"
    ids = graph.input("input", np.int64, [1, "tokens"])
    words = graph.op("Gather", weights[f"{name}.embeddings.token_embedding.weight"], ids)
    table = weights[f"{name}.embeddings.position_embedding.weight"]
    positions = graph.op("Slice", table, np.array([0]), graph.op("Shape", ids, start=1))
    x = _encoder(graph, tower, name, graph.op("Add", words, positions), causal=tower.kind == "clip")
    x = graph.op("Gather", x, np.int64(-1), axis=1)
    x = graph.normalise(x, f"{name}.final_layer_norm", tower.epsilon)
    if tower.kind == "siglip":
        return graph.linear(x, f"{name}.head")
    return graph.op("MatMul", x, weights["text_projection.weight"].T)


def _encoder(graph: Graph, tower: Tower, name: str, x: str, *, causal: bool = False) -> str:
    for layer in (f"{name}.encoder.layers.{i}" for i in range(tower.layers)):
        y = graph.normalise(x, f"{layer}.layer_norm1", tower.epsilon)
        parts = [graph.linear(y, f"{layer}.self_attn.{part}_proj") for part in "qkv"]
        y = graph.op("MultiHeadAttention", *parts, num_heads=tower.heads, unidirectional=causal)
        x = graph.op("Add", x, graph.linear(y, f"{layer}.self_attn.out_proj"))
        x = _feed_forward(graph, tower, x, f"{layer}.layer_norm2", f"{layer}.mlp")
    return x


def _feed_forward(graph: Graph, tower: Tower, x: str, norm: str, name: str) -> str:
    y = graph.linear(graph.normalise(x, norm, tower.epsilon), f"{name}.fc1")
    match tower.activation:
        case "quick_gelu":
            y = graph.op("Mul", y, graph.op("Sigmoid", graph.op("Mul", y, np.float32(1.702))))
        case "gelu_pytorch_tanh":
            y = graph.op("Gelu", y, approximate="tanh")
        case "gelu":
            y = graph.op("Gelu", y)
        case other:
            raise ValueError(f"its activation is {other}")
    return graph.op("Add", x, graph.linear(y, f"{name}.fc2"))


def _pooled(graph: Graph, tower: Tower, patches: str) -> str:
    """SigLIP has no class token: one learned query attends to the patches."""
    weights, name = graph.weights, "vision_model.head"
    matrices = np.split(weights[f"{name}.attention.in_proj_weight"], 3)
    biases = np.split(weights[f"{name}.attention.in_proj_bias"], 3)
    sources: list[str | Array] = [weights[f"{name}.probe"], patches, patches]
    parts = [
        graph.op("Add", graph.op("MatMul", source, matrix.T), bias)
        for source, matrix, bias in zip(sources, matrices, biases, strict=True)
    ]
    x = graph.op("MultiHeadAttention", *parts, num_heads=tower.heads)
    x = graph.linear(x, f"{name}.attention.out_proj")
    x = _feed_forward(graph, tower, x, f"{name}.layernorm", f"{name}.mlp")
    return graph.op("Squeeze", x, np.array([1]))

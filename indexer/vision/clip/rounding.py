"""8-bit arithmetic for a tower that we have never seen, and so ship no ranges for.

Its wide channels are the same for any input, so made-up ones show them nearly as well as photos.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import onnx
from PIL import Image, ImageDraw

from indexer.vision.arrays import Array, unit
from indexer.vision.networks import runtime
from indexer.vision.networks.graph import Graph

PICTURES = 8
TEXTS = (
    "a photo of a dog",
    "origami",
    "two children playing in the snow",
    "a photo of the eiffel tower at night",
    "a blurry close-up of a red and white flag",
    "a photo of something",
)
# A layer's widest input, against a typical token's. Past it, 256 levels leave that token nothing.
WIDEST = 100
AGREEMENT = 0.98  # the least cosine with the float tower's vectors


def statistics_for(
    build: Callable[[Graph], str], weights: Mapping[str, Array], samples: list[Array]
) -> dict[str, Array] | None:
    """The statistics for the tower's `Graph`, or None if 8 bits would spoil its vectors."""
    exact, statistics = _measured(build, weights, samples)
    graph = Graph(weights, statistics)
    rough: Array = np.array(_run(graph.finish({"vector": build(graph)}), samples))[:, 0, 0]
    return statistics if (unit(rough) * unit(exact)).sum(axis=1).min() >= AGREEMENT else None


def pictures(side: int) -> list[Array]:
    """Ever smaller shapes on top of each other, which have the statistics of photos."""
    random, drawn = np.random.default_rng(0), []
    for count in np.geomspace(8, 1000, PICTURES).astype(int):
        tint = random.uniform(40, 216, 3)
        image = Image.new("RGB", (side, side), tuple(tint.astype(int)))
        draw = ImageDraw.Draw(image)
        for i in range(1, count):
            centre, reach = random.uniform(0, side, 2), side * random.uniform(0.05, 0.6, 2) / i**0.5
            colour = (tint + random.normal(0, 60) + random.normal(0, 30, 3)).clip(0, 255)
            shape = draw.ellipse if i % 2 else draw.rectangle
            shape((*(centre - reach), *(centre + reach)), tuple(colour.astype(int)))
        drawn.append(np.asarray(image))
    return drawn


def _measured(
    build: Callable[[Graph], str], weights: Mapping[str, Array], samples: list[Array]
) -> tuple[Array, dict[str, Array]]:
    """The float tower's vectors, and the statistics of the layers that can be rounded."""
    graph = Graph(weights, None)
    vector = build(graph)
    layers = {name: tensor for name, (tensor, _) in graph.watched.items() if ".layers." in name}
    vectors, *inputs = zip(*_run(graph.finish({"vector": vector} | layers), samples), strict=True)
    statistics = {}
    for name, seen in zip(layers, inputs, strict=True):
        tokens = np.concatenate(seen, axis=1)[0]
        if np.abs(tokens).max() < WIDEST * np.median(tokens.std(axis=1)):
            statistics[name] = np.array([tokens.mean(0), tokens.min(0), tokens.max(0)])
    return np.concatenate(vectors), statistics


def _run(model: onnx.ModelProto, samples: list[Array]) -> list[list[Array]]:
    session = runtime.open_session(model.SerializeToString())
    return [session.run(None, {"input": sample[None]}) for sample in samples]

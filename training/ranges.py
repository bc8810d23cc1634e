"""The range of every activation in the networks that run with 8-bit arithmetic."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from safetensors.numpy import load_file, save_file

from indexer.vision.arrays import Array
from indexer.vision.networks import architectures, inference, runtime, store
from indexer.vision.networks.graph import Graph
from training.data import Data, Photo

PHOTOS = 32
HEADROOM = 1.1
DETR_HEADROOM = 0.85  # its rare peaks are so high that finer steps are worth clipping them


def train(data: Data) -> None:
    photos = data.photos("coco-stuff")[:PHOTOS]

    def for_dinov2(photo: Photo) -> dict[str, Array]:
        return inference.dinov2_inputs(inference.fitted(photo.image(), 192, inference.PATCH, 2))

    def for_detr(photo: Photo) -> dict[str, Array]:
        return inference.detr_inputs(inference.fitted(photo.image(), 160, inference.CELL, 2))

    def for_resnet(photo: Photo) -> dict[str, Array]:
        return {"pixels": inference.fitted(photo.image(), 56, inference.CELL, 2)[None]}

    _measure(store.RESNET, photos, for_resnet, ("stem", "layer"))
    _measure(store.DINOV2, photos, for_dinov2, ("encoder",))
    # DETR's decoder is little of its work and decides between near duplicates: keep it exact.
    quantised = "stem", "layer", "model.input", "model.encoder"
    _measure(store.DETR, photos, for_detr, quantised, DETR_HEADROOM)


def _measure(
    network: store.Network,
    photos: list[Photo],
    inputs: Callable[[Photo], dict[str, Array]],
    layers: tuple[str, ...],
    headroom: float = HEADROOM,
) -> None:
    graph = Graph(load_file(store.fetch(network, "model.safetensors")), None)
    getattr(architectures, network.name)(graph)
    watched = {name: where for name, where in graph.watched.items() if name.startswith(layers)}
    model = graph.finish({name: tensor for name, (tensor, _) in watched.items()})
    session = runtime.open_session(model.SerializeToString())

    def summarise(photo: Photo) -> list[Array]:
        outputs = zip(session.run(None, inputs(photo)), watched.values(), strict=True)
        channels = [np.moveaxis(x, axis, 0).reshape(x.shape[axis], -1) for x, (_, axis) in outputs]
        return [np.array([x.mean(axis=1), x.min(axis=1), x.max(axis=1)]) for x in channels]

    ranges = {}
    for name, *summaries in zip(watched, *runtime.side_by_side(summarise, photos), strict=True):
        means, lows, highs = np.stack(summaries, axis=1)
        rows = means.mean(axis=0), lows.min(axis=0) * headroom, highs.max(axis=0) * headroom
        ranges[name] = np.array(rows, np.float16)
    save_file(ranges, network.ranges)

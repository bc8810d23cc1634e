"""What each pretrained network makes of a photo or a text."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PIL import Image, ImageOps

from indexer.vision.arrays import Array, unit
from indexer.vision.networks import runtime
from indexer.vision.networks.store import DETR, DINOV2, DINOV2_POSITIONS, MINILM, RESNET

# Inputs keep the photo's shape, in about this many cells of 14 (DINOv2) or 32 pixels.
GLANCE_PATCHES = 108
STUDY_PATCHES = 432
QUICK_LOOK_CELLS, LOOK_CELLS, CLOSE_LOOK_CELLS = 240, 360, 520
CLASSIFIER_CELLS = 56
PATCH, CELL = 14, 32
LONGEST_TEXT = 64  # tokens


class Tokens(NamedTuple):
    summaries: Array  # [4, 384]: the class token of each of the last layers
    patches: Array  # [rows, columns, 384]
    halfway: Array  # the same from the middle layer, which says more of texture than of meaning


class Proposals(NamedTuple):
    logits: Array  # [3, 100, 92]: by decoder layer, query and COCO id; the last id is "nothing"
    boxes: Array  # [3, 100, 4]: centre, width and height
    states: Array  # [100, 256]


Detector: TypeAlias = Callable[[Image.Image], Proposals]


def glance_tokens(image: Image.Image) -> Tokens:
    return _tokens(fitted(image, GLANCE_PATCHES, PATCH, zoom=math.inf))


def study_tokens(image: Image.Image) -> Tokens:
    return _tokens(fitted(image, STUDY_PATCHES, PATCH, zoom=1.75))


def quick_proposals(image: Image.Image) -> Proposals:
    """What DETR makes of the photo in a mirror, with the boxes turned back."""
    found = _proposals(fitted(ImageOps.mirror(image), QUICK_LOOK_CELLS, CELL, zoom=1.4))
    found.boxes[..., 0] = 1 - found.boxes[..., 0]
    return found


def proposals(image: Image.Image) -> Proposals:
    return _proposals(fitted(image, LOOK_CELLS, CELL, zoom=1.65))


def close_proposals(image: Image.Image) -> Proposals:
    return _proposals(fitted(image, CLOSE_LOOK_CELLS, CELL, zoom=2))


def class_maps(image: Image.Image) -> Array:
    """[rows, columns, 1000]: the evidence for each ImageNet class in each part of the photo."""
    pixels = fitted(image, CLASSIFIER_CELLS, CELL, zoom=math.inf)
    (maps,) = runtime.run(RESNET, pixels=pixels[None])
    return maps.reshape(*_grid(pixels, CELL), -1)


def text_vector(text: str) -> Array:
    ids = np.array([_tokenizer().encode(text).ids], np.int64)
    (tokens,) = runtime.run(MINILM, ids=ids, places=np.arange(ids.size, dtype=np.int64)[None])
    return unit(tokens[0].mean(axis=0))


def fitted(image: Image.Image, cells: int, side: int, zoom: float) -> Array:
    """The photo's pixels in about so many whole cells, but enlarged by no more than `zoom`."""
    # Past this a panorama is squeezed, since a strip one cell high shows the networks nothing.
    aspect = min(max(image.width / image.height, 1 / 4), 4)
    count = max(min(cells, image.width * image.height * (zoom / side) ** 2), 36)
    columns, rows = round(math.sqrt(count * aspect)), round(math.sqrt(count / aspect))
    size = columns * side, rows * side
    return np.asarray(image.resize(size, Image.Resampling.BICUBIC, reducing_gap=1.5))


def dinov2_inputs(pixels: Array) -> dict[str, Array]:
    return {"pixels": pixels[None], "positions": _learned_positions(*_grid(pixels, PATCH))}


def detr_inputs(pixels: Array) -> dict[str, Array]:
    return {"pixels": pixels[None], "positions": _sine_positions(*_grid(pixels, CELL))}


def _tokens(pixels: Array) -> Tokens:
    summaries, *layers = runtime.run(DINOV2, **dinov2_inputs(pixels))
    return Tokens(summaries[0], *(x[0, 1:].reshape(*_grid(pixels, PATCH), -1) for x in layers))


def _proposals(pixels: Array) -> Proposals:
    logits, boxes, states = runtime.run(DETR, **detr_inputs(pixels))
    return Proposals(logits.reshape(3, 100, -1), boxes.reshape(3, 100, 4), states[0])


def _grid(pixels: Array, side: int) -> tuple[int, int]:
    return pixels.shape[0] // side, pixels.shape[1] // side


@lru_cache(64)
def _learned_positions(rows: int, columns: int) -> Array:
    return runtime.run(DINOV2_POSITIONS, grid=np.array([rows, columns], np.int64))[0]


@lru_cache(32)
def _sine_positions(rows: int, columns: int) -> Array:
    channel = np.arange(128)

    def along(count: int) -> Array:
        turns = np.arange(1, count + 1)[:, None] / count
        angles = 2 * np.pi * turns / 10_000 ** (channel // 2 / 64)
        return np.where(channel % 2, np.cos(angles), np.sin(angles)).astype(np.float32)

    axes = np.broadcast_arrays(along(rows)[:, None], along(columns)[None])
    return np.concatenate(axes, axis=-1).reshape(1, -1, 256)


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(runtime.folder(MINILM) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_TEXT)
    return tokenizer

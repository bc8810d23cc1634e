"""Our own small networks, which read the pretrained ones. `training/` rebuilds each of them."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from indexer.vision.arrays import Array
from indexer.vision.networks.store import WEIGHTS


@dataclass(frozen=True)
class Head:
    """A linear map, with or without one hidden layer beside it."""

    arrays: dict[str, Array]

    def __call__(self, x: Array) -> Array:
        arrays, rows = self.arrays, x.reshape(-1, x.shape[-1]).astype(np.float32, copy=False)
        y = rows @ arrays["linear"] + arrays["bias"]
        if "hidden" in arrays:
            y += np.maximum(rows @ arrays["hidden"] + arrays["hidden_bias"], 0) @ arrays["output"]
        result: Array = y.reshape(*x.shape[:-1], y.shape[-1])
        return result


def path(name: str) -> Path:
    return WEIGHTS / f"{name}.safetensors"


@cache
def read(file: Path) -> Head:
    return Head({key: array.astype(np.float32) for key, array in load_file(file).items()})


@cache
def load(name: str) -> Head:
    return read(path(name))


@cache
def version(name: str) -> str:
    return hashlib.sha256(path(name).read_bytes()).hexdigest()

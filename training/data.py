"""The labelled photos, and the networks' outputs for them, which are computed once and kept."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from indexer.vision.arrays import Array
from indexer.vision.networks import inference, store

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Photo:
    path: Path
    cache: Path
    labels: dict[str, Any] = field(default_factory=dict)

    @property
    def collection(self) -> str:
        return self.path.parents[1].name

    @property
    def fold(self) -> int:
        return zlib.crc32(self.path.name.encode()) % FOLDS

    def image(self) -> Image.Image:
        return Image.open(self.path).convert("RGB")

    def glance(self) -> inference.Tokens:
        return inference.Tokens(*self._kept(store.DINOV2, inference.glance_tokens))

    def study(self) -> inference.Tokens:
        return inference.Tokens(*self._kept(store.DINOV2, inference.study_tokens))

    def proposals(self) -> inference.Proposals:
        return inference.Proposals(*self._kept(store.DETR, inference.proposals))

    def _kept(
        self, network: store.Network, compute: Callable[[Image.Image], Iterable[Array]]
    ) -> list[Array]:
        folder = self.cache / f"{compute.__name__}-{network.version}" / self.collection
        path = folder / f"{self.path.stem}.npz"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            draft = folder / f"{self.path.stem}.{os.getpid()}.npz"
            np.savez(draft, *(array.astype(np.float16) for array in compute(self.image())))
            draft.replace(path)
        with np.load(path) as arrays:
            return [array.astype(np.float32) for array in arrays.values()]


@dataclass(frozen=True)
class Data:
    folder: Path
    cache: Path

    def photos(self, *collections: str) -> list[Photo]:
        return [photo for name in collections for photo in _read(self.folder / name, self.cache)]


@cache
def _read(folder: Path, cache: Path) -> list[Photo]:
    listing = folder / "labels.jsonl"
    rows = map(json.loads, listing.read_text().splitlines()) if listing.exists() else ()
    labels = {row["photo"]: row for row in rows}
    paths = sorted((folder / "photos").iterdir())
    return [Photo(path, cache, labels.get(path.name, {})) for path in paths]

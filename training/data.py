"""The labelled photos, and the networks' outputs for them, which are computed once and kept."""

from __future__ import annotations

import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from indexer.vision import heads
from indexer.vision.arrays import Array
from indexer.vision.networks import inference, store
from indexer.vision.view import View, once

FOLDS = 3
SUFFIXES = ".jpg", ".jpeg", ".png"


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

    @property
    def mask_path(self) -> Path:
        return self.path.parents[1] / "masks" / f"{self.path.stem}.png"

    @property
    def scene(self) -> str:
        """In words, as `bakery shop` for `bakery/shop`. Empty if its set names no scenes."""
        return re.sub("[_/]", " ", self.labels.get("scene", ""))

    def mask(self, height: int, width: int) -> Array:
        """Each pixel's class, by its number in the set's `classes.json`."""
        with Image.open(self.mask_path) as mask:
            return np.asarray(mask.resize((width, height), Image.Resampling.NEAREST))

    def mentions(self, pattern: str) -> int:
        """How many of its captions hold these words."""
        words = re.compile(rf"\b({pattern})\b", re.IGNORECASE)
        return sum(bool(words.search(caption)) for caption in self.labels.get("captions", ()))

    def boxes(self) -> tuple[list[str], Array]:
        rows = self.labels.get("boxes", ())
        return [row[0] for row in rows], np.array([row[1:] for row in rows]).reshape(-1, 4)

    def view(self, *, studying: bool) -> HeldOutView:
        return HeldOutView(self, studying)

    def image(self) -> Image.Image:
        return ImageOps.exif_transpose(Image.open(self.path)).convert("RGB")

    def kept(self, name: str, compute: Callable[[], Iterable[Array]]) -> list[Array]:
        folder = self.cache / name / self.collection
        path = folder / f"{self.path.stem}.npz"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            draft = folder / f"{self.path.stem}.{os.getpid()}.npz"
            np.savez(draft, *(array.astype(np.float16) for array in compute()))
            draft.replace(path)
        with np.load(path) as arrays:
            return [array.astype(np.float32) for array in arrays.values()]


class HeldOutView(View):
    """A photo as the product sees it, but through heads that were not trained on it."""

    def __init__(self, photo: Photo, studying: bool, mirrored: bool = False):
        self.photo, self.studying, self.mirrored = photo, studying, mirrored

    def head(self, name: str) -> heads.Head:
        return heads.read(held_out_path(self.photo.cache, name, self.photo.fold))

    @once
    def image(self) -> Image.Image:
        return ImageOps.mirror(self.photo.image()) if self.mirrored else self.photo.image()

    @once
    def reflection(self) -> HeldOutView:
        return HeldOutView(self.photo, studying=False, mirrored=True)

    @once
    def tokens(self) -> inference.Tokens:
        run = inference.study_tokens if self.studying else inference.glance_tokens
        return inference.Tokens(*self._kept(store.DINOV2, run))

    def proposals(self, look: inference.Detector) -> inference.Proposals:
        return inference.Proposals(*self._kept(store.DETR, look))

    def _kept(
        self, network: store.Network, run: Callable[[Image.Image], Iterable[Array]]
    ) -> list[Array]:
        name = f"{'mirrored_' * self.mirrored}{run.__name__}-{network.version}"
        return self.photo.kept(name, lambda: run(self.image))


def held_out_path(cache: Path, head: str, fold: int) -> Path:
    return cache / "heads" / f"{head}-without-{fold}.safetensors"


def both_views(photos: Iterable[Photo]) -> Iterator[HeldOutView]:
    return (photo.view(studying=studying) for photo in photos for studying in (False, True))


@dataclass(frozen=True)
class Data:
    folder: Path
    cache: Path

    def photos(self, *collections: str) -> list[Photo]:
        return [photo for name in collections for photo in _read(self.folder / name, self.cache)]


@cache
def _read(folder: Path, cache: Path) -> list[Photo]:
    listing = folder / "labels.jsonl"
    rows = map(json.loads, listing.read_bytes().splitlines()) if listing.exists() else ()
    labels = {row["photo"]: row for row in rows}
    paths = sorted(x for x in (folder / "photos").iterdir() if x.suffix.lower() in SUFFIXES)
    return [Photo(path, cache, labels.get(path.name, {})) for path in paths]

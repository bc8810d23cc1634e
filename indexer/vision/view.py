"""One photo as the analysers see it. Whatever several of them need is computed once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import cv2
import numpy as np
from PIL import Image, ImageOps

from indexer.vision import heads, regions
from indexer.vision.arrays import Array, sigmoid, unit
from indexer.vision.evidence import Findings
from indexer.vision.networks import inference

T = TypeVar("T")
WORKING_SIDE = {False: 64, True: 160}  # of masks and of the pixels under them, by `studying`


class once(Generic[T]):
    """Like `cached_property`, which on Python 3.11 makes all instances wait on one lock."""

    def __init__(self, compute: Callable[[Any], T]):
        self.compute = compute

    def __get__(self, instance: object, owner: type) -> T:
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


class View:
    def __init__(self, image: Image.Image, *, studying: bool):
        self.image = image
        self.studying = studying

    def head(self, name: str) -> heads.Head:
        return heads.load(name)

    @once
    def reflection(self) -> View:
        """A glance in a mirror. Its mistakes are its own, so it is a good second opinion."""
        return View(ImageOps.mirror(self.image), studying=False)

    @once
    def tokens(self) -> inference.Tokens:
        return (inference.study_tokens if self.studying else inference.glance_tokens)(self.image)

    def proposals(self, look: inference.Detector) -> inference.Proposals:
        return look(self.image)

    @once
    def class_maps(self) -> Array:
        return inference.class_maps(self.image)

    @once
    def gist(self) -> Array:
        """What the heads that judge the whole photo read."""
        summaries, patches, _ = self.tokens
        return np.concatenate([summaries.ravel(), patches.mean(axis=(0, 1))])

    @once
    def textured_patches(self) -> Array:
        """What the heads that judge a surface read."""
        return np.concatenate([self.tokens.patches, self.tokens.halfway], axis=-1)

    @once
    def pixels(self) -> Array:
        scale = WORKING_SIDE[self.studying] / max(self.image.size)
        width, height = (max(round(side * scale), 16) for side in self.image.size)
        return np.asarray(self.image.resize((width, height), Image.Resampling.BOX))

    @once
    def surface_logits(self) -> Array:
        """For each quarter of each patch: every kind of stuff, and last, being near."""
        rows, columns, _ = self.tokens.patches.shape
        quarters = self.head("surfaces")(self.textured_patches).reshape(rows, columns, 2, 2, -1)
        return quarters.swapaxes(1, 2).reshape(2 * rows, 2 * columns, -1)

    @once
    def object_logits(self) -> Array:
        """For each patch: every class of object."""
        return self.head("objects")(self.tokens.patches)

    @once
    def _describer(self) -> regions.Describer:
        return regions.Describer(self.pixels, sigmoid(self.enlarge(self.surface_logits[..., -1])))

    def enlarge(self, plane: Array) -> Array:
        """A map over patches, at the size of `pixels`."""
        height, width, _ = self.pixels.shape
        return cv2.resize(np.ascontiguousarray(plane, np.float32), (width, height))

    def patch_shares(self, mask: Array) -> Array:
        """How much of each patch a mask over `pixels` covers."""
        rows, columns, _ = self.tokens.patches.shape
        return cv2.resize(mask.astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)

    def describe(
        self, masks: list[Array], probabilities: Array, boxes: Array | None = None
    ) -> Array:
        """Regions with these masks. Things have `boxes`, which give their place and size."""
        if not masks:
            return Findings().regions
        found = self._describer(np.array(masks))
        found["probability"] = probabilities
        shares = np.array([self.patch_shares(mask).ravel() for mask in masks])
        shares /= shares.sum(axis=1, keepdims=True) + 1e-6
        pooled = shares @ self.tokens.patches.reshape(shares.shape[1], -1)
        found["embedding"] = np.rint(127 * unit(self.head("embedding")(pooled)))
        if boxes is not None:
            found["box"] = boxes
            found["centre"] = (boxes[:, :2] + boxes[:, 2:]) / 2
            found["area"] = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
        return found

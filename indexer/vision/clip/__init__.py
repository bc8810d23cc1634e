"""An open vocabulary: the CLIP or SigLIP model that CBIR_CLIP_MODEL names, if it names one."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from indexer.errors import ModelUnavailable
from indexer.vision.arrays import Array, unit
from indexer.vision.clip.source import fetched, identity
from indexer.vision.evidence import Findings
from indexer.vision.networks import runtime, store

if TYPE_CHECKING:
    from PIL import Image

    from indexer.vision.clip.meanings import Meanings
    from indexer.vision.view import View

RECIPE = 2  # raise it when a change to the code changes the vectors
# The product of a photo's vector and a phrase's direction that gives even odds, and the step in it
# that multiplies them by e. `python -m benchmarks.phrases calibrate` worked them out for SigLIP.
EVEN, STEP = 0.124, 0.029


@dataclass(frozen=True)
class Model:
    """An analyser of the study, which also turns phrases into tests of its vectors."""

    source: str  # a folder, or a hub name with an optional @revision
    name = "clip"

    @cached_property
    def version(self) -> str:
        return f"{RECIPE}-{hashlib.sha256(identity(self.source)).hexdigest()[:10]}"

    @property
    def space(self) -> str:
        return f"clip-{self.version}"

    def prepare(self) -> None:
        runtime.load(self._folder / "image.onnx")

    def find(self, view: View) -> Findings:
        return Findings(vectors={self.space: self.image_vector(view.image).astype(np.float16)})

    def image_vector(self, image: Image.Image) -> Array:
        from PIL import Image, ImageOps

        size, bicubic = (self._settings["side"],) * 2, Image.Resampling.BICUBIC
        cropped = self._settings["cropped"]
        square = ImageOps.fit(image, size, bicubic) if cropped else image.resize(size, bicubic)
        tower = runtime.load(self._folder / "image.onnx")
        return unit(tower.run(None, {"input": np.asarray(square)[None]})[0][0])

    def probe(self, phrase: str) -> tuple[Array, float]:
        """Weights and a bias for the log odds that the phrase fits a photo."""
        ordinary = np.array(self._settings["ordinary"], np.float32)
        difference = self.meanings.of_phrase(phrase) - ordinary
        # A sentence differs more than a word does. Taking most of that out lets one cut-off serve.
        direction = difference / float(np.linalg.norm(difference)) ** 0.75
        return direction / STEP, -EVEN / STEP

    @cached_property
    def meanings(self) -> Meanings:
        from indexer.vision.clip.meanings import Meanings

        return Meanings(self._folder)

    @cached_property
    def _settings(self) -> Any:
        return json.loads((self._folder / "settings.json").read_text())

    @cached_property
    def _folder(self) -> Path:
        precision = "float" if runtime.on_cuda() else "int8"
        return store.kept(f"{self.space}-{precision}", partial(self._convert, precision))

    def _convert(self, precision: str, destination: Path) -> None:
        source = fetched(self.source)
        if reason := store.failure_of(f"{__name__}.convert", source, destination, precision):
            raise ModelUnavailable(
                f"Cannot convert {self.source} ({reason}). CBIR_CLIP_MODEL needs a CLIP or SigLIP "
                "model in the Transformers format, and free memory of five times its size."
            )


def chosen() -> Model | None:
    source = os.environ.get("CBIR_CLIP_MODEL")
    return _model(source) if source else None


def analysers() -> tuple[Model, ...]:
    return (model,) if (model := chosen()) else ()


_model = cache(Model)

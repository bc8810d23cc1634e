"""An open vocabulary: the CLIP or SigLIP model that CBIR_CLIP_MODEL names, if it names one."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from indexer.errors import ModelUnavailable
from indexer.vision.arrays import Array, unit
from indexer.vision.evidence import Findings
from indexer.vision.networks import runtime, store

if TYPE_CHECKING:
    from PIL import Image

    from indexer.vision.view import View

RECIPE = 1  # raise it when a change to the code changes the vectors
KINDS = ("clip", "siglip")
PROMPTS = ("a photo of {}.", "a photo of a {}.")
ANY_PHOTO = ("a photo.", "a photo of something.")
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # the first of these that it has
PRIOR = -4.0  # the log odds that a phrase fits a photo taken at random


@dataclass(frozen=True)
class Model:
    """An analyser of the study, which also turns phrases into tests of its vectors."""

    source: str  # a folder, or a hub name with an optional @revision
    name = "clip"

    @cached_property
    def version(self) -> str:
        folder = Path(self.source).expanduser()
        if folder.is_dir():
            identity = b"".join(
                _sample(path) for each in WEIGHTS for path in sorted(folder.glob(each))
            )
        else:
            identity = self.source.encode()
        return f"{RECIPE}-{hashlib.sha256(identity).hexdigest()[:10]}"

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
        return self._embed("image.onnx", np.asarray(square, np.float32))

    def probe(self, text: str) -> tuple[Array, float]:
        """Weights and a bias for the log odds that the phrase fits a photo.

        The model only ranks captions, so the evidence is how far the phrase beats saying nothing.
        """
        phrase = self._text_vector([prompt.format(text) for prompt in PROMPTS])
        return self._settings["scale"] * (phrase - self._any_photo), PRIOR

    def _text_vector(self, texts: list[str]) -> Array:
        ids = (np.array(self._tokenizer.encode(text.lower()).ids, np.int64) for text in texts)
        return unit(np.mean([self._embed("text.onnx", each) for each in ids], axis=0))

    def _embed(self, graph: str, values: Array) -> Array:
        return unit(runtime.load(self._folder / graph).run(None, {"input": values[None]})[0][0])

    @cached_property
    def _any_photo(self) -> Array:
        return self._text_vector(list(ANY_PHOTO))

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    @cached_property
    def _settings(self) -> Any:
        return json.loads((self._folder / "settings.json").read_text())

    @cached_property
    def _folder(self) -> Path:
        return store.kept(self.space, self._convert)

    def _convert(self, destination: Path) -> None:
        original = self._original()
        if (kind := _kind(original)) not in KINDS:
            raise self._refusal(f"its type is {kind}")
        # In a child, since PyTorch must not share a process with FAISS.
        command = [sys.executable, "-m", f"{__name__}.convert"]
        child = subprocess.run([*command, original, destination], capture_output=True, text=True)
        if child.returncode:
            raise self._refusal(child.stderr.strip().rpartition("\n")[2] or "it was killed")

    def _refusal(self, reason: str) -> ModelUnavailable:
        return ModelUnavailable(
            f"Cannot convert {self.source} ({reason}). CBIR_CLIP_MODEL needs cbir's `clip` "
            "extra, and a CLIP or SigLIP model in the Transformers format."
        )

    def _original(self) -> Path:
        if (folder := Path(self.source).expanduser()).is_dir():
            return folder

        from huggingface_hub import snapshot_download

        name, _, revision = self.source.partition("@")
        try:
            for weights in WEIGHTS:
                wanted = ["*.json", weights]
                folder = Path(
                    snapshot_download(name, revision=revision or None, allow_patterns=wanted)
                )
                if any(folder.glob(weights)):
                    break
        except Exception as error:  # the hub, its HTTP client and its storage share no base class
            raise ModelUnavailable(
                f"CBIR_CLIP_MODEL is {self.source}, which is no folder here and cannot be "
                f"downloaded from Hugging Face ({type(error).__name__}). Check the name and the "
                "connection, or unset it."
            ) from error
        return folder


def chosen() -> Model | None:
    source = os.environ.get("CBIR_CLIP_MODEL")
    return _model(source) if source else None


def analysers() -> tuple[Model, ...]:
    return (model,) if (model := chosen()) else ()


_model = cache(Model)


def _kind(folder: Path) -> str:
    try:
        return str(json.loads((folder / "config.json").read_bytes())["model_type"])
    except (OSError, ValueError, KeyError, TypeError):
        return "not given in a config.json"


def _sample(path: Path) -> bytes:
    """Enough of a file to tell it from other weights, since every search asks for the version."""
    size, blocks = path.stat().st_size, []
    with path.open("rb", buffering=0) as file:
        for offset in range(0, size, size // 256 + 1):
            file.seek(offset)
            blocks.append(file.read(256))
    return b"".join(blocks)

"""Where each pretrained network comes from, and where its converted form is kept.

A network is fetched and converted once for each user. From then on nothing touches the hub.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

from filelock import FileLock
from platformdirs import user_cache_path

from indexer.errors import ModelUnavailable

Precision: TypeAlias = Literal["float", "half", "int8"]

WEIGHTS = Path(__file__).parents[1] / "weights"


@dataclass(frozen=True)
class Network:
    name: str  # also that of its function in `architectures`
    repository: str
    revision: str
    edition: int = 1  # raise it when a change to its graph changes the results
    quantised: bool = False  # it sees every photo, and so gives up some precision for speed
    extra_files: tuple[str, ...] = ()

    @property
    def ranges(self) -> Path:
        return WEIGHTS / f"{self.name}-ranges.safetensors"

    @cached_property
    def version(self) -> str:
        ranges = self.ranges.read_bytes() if self.quantised else b""
        return hashlib.sha256(f"{self.revision}{self.edition}".encode() + ranges).hexdigest()[:10]


_DINOV2_SOURCE = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"
DINOV2 = Network("dinov2", *_DINOV2_SOURCE, edition=2, quantised=True)
DINOV2_POSITIONS = Network("dinov2_positions", *_DINOV2_SOURCE)
DETR = Network(
    "detr", "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b", quantised=True
)
RESNET = Network(
    "resnet", "timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef", quantised=True
)
MINILM = Network(
    "minilm",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    extra_files=("tokenizer.json",),
)
NETWORKS = {each.name: each for each in (DINOV2, DINOV2_POSITIONS, DETR, RESNET, MINILM)}


def converted(network: Network, precision: Precision) -> Path:
    """The folder that holds `model.onnx` and the network's extra files, made if need be."""
    precision = precision if network.quantised else "float"
    name = f"{network.name}-{network.version}-{precision}"
    return kept(name, lambda folder: _convert(network, precision, folder))


def kept(name: str, make: Callable[[Path], None]) -> Path:
    """A folder in the model cache, which one process makes while any others wait."""
    cache = Path(os.environ.get("CBIR_MODEL_CACHE") or user_cache_path("cbir") / "models")
    folder = cache / name
    if folder.exists():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            if not folder.exists():
                make(folder)
    except OSError as error:
        raise ModelUnavailable(
            f"Cannot keep models in {cache} ({error.strerror}). "
            "Set CBIR_MODEL_CACHE to a writable folder with 1 GB free."
        ) from error
    return folder


def fetch(network: Network, filename: str) -> Path:
    """One of the network's original files, from the user's folder or the hub."""
    if source := os.environ.get("CBIR_MODEL_SOURCE"):
        path = Path(source, network.repository, filename)
        if not path.is_file():
            raise ModelUnavailable(
                f"{path} is missing. Copy it from huggingface.co/{network.repository}, "
                "or unset CBIR_MODEL_SOURCE to download it."
            )
        return path

    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(network.repository, filename, revision=network.revision))
    except Exception as error:  # the hub, its HTTP client and its storage share no base class
        raise ModelUnavailable(
            f"Cannot download {network.repository} from Hugging Face ({type(error).__name__}). "
            "Check the connection and the free disk space, then try again, or set "
            f"CBIR_MODEL_SOURCE to a folder that holds {network.repository}/{filename}."
        ) from error


def failure_of(module: str, *arguments: str | Path) -> str:
    """Why a converter failed, if it did. It runs in a child, which gives its gigabytes back."""
    # -P, or a Python file in the current folder could stand in for a library.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    child = subprocess.run(command, capture_output=True, text=True)
    return (child.stderr.strip().rpartition("\n")[2] or "it was killed") if child.returncode else ""


def _convert(network: Network, precision: str, folder: Path) -> None:
    files = [fetch(network, name) for name in ("model.safetensors", *network.extra_files)]
    if reason := failure_of(f"{__package__}.convert", network.name, precision, folder, *files):
        raise ModelUnavailable(
            f"Cannot convert {files[0]} ({reason}). Check that 2 GB of memory and 1 GB of disk "
            "are free. If the file is damaged, delete it and try again."
        )

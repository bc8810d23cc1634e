"""A checkpoint's weights as 32-bit arrays, from safetensors or from PyTorch's own format."""

from __future__ import annotations

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from onnx import TensorProto, helper

from indexer.vision.arrays import Array
from indexer.vision.clip.source import weight_files

# NumPy has no such type until ONNX lends it one.
BFLOAT16 = helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16)
STORAGES: dict[str, Any] = {
    "FloatStorage": np.float32,
    "HalfStorage": np.float16,
    "BFloat16Storage": BFLOAT16,
    "LongStorage": np.int64,
}


def weights(folder: Path) -> dict[str, Array]:
    found: dict[str, Array] = {}
    for path in weight_files(folder):
        found |= _pickled(path) if path.suffix == ".bin" else _plain(path)
    return {name: array.astype(np.float32, copy=False) for name, array in found.items()}


def _plain(path: Path) -> dict[str, Array]:
    with safetensors.safe_open(path, "numpy") as file:
        return {name: file.get_tensor(name) for name in file.offset_keys()}


def _pickled(path: Path) -> dict[str, Array]:
    """`torch.save` writes a ZIP of one pickle, and the raw storages that it refers to."""
    if not zipfile.is_zipfile(path):
        raise ValueError(f"{path.name} is damaged, or from before PyTorch 1.6")
    with zipfile.ZipFile(path) as archive:
        (root,) = zipfile.Path(archive).iterdir()

        class Tensors(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                # A pickle may call whatever this returns, so it returns nothing that can do harm.
                match module, name:
                    case "collections", "OrderedDict":
                        return OrderedDict
                    case "torch._utils", "_rebuild_tensor_v2":
                        return _tensor
                    case "torch", _ if name in STORAGES:
                        return name
                raise ValueError(f"{path.name} holds {module}.{name}, which is no tensor")

            def persistent_load(self, reference: Any) -> Array:
                _, storage, key, *_ = reference
                return np.frombuffer((root / "data" / key).read_bytes(), STORAGES[storage])

        with (root / "data.pkl").open("rb") as file:
            return dict(Tensors(file).load())


def _tensor(storage: Array, offset: int, shape: Any, strides: Any, *_: Any) -> Array:
    # Unlike as_strided, this constructor checks that the view stays inside its buffer.
    size = storage.itemsize
    steps = [stride * size for stride in strides]
    return np.ndarray(shape, storage.dtype, storage.view(np.uint8), offset * size, steps)

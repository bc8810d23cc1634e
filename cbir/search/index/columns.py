"""Named arrays in one safetensors file, mapped into memory, and the encodings that they use."""

from __future__ import annotations

import json
import mmap
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from indexer.storage import write_synced

Columns: TypeAlias = dict[str, NDArray[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]  # 32-bit, which the stubs cannot follow
Fixed: TypeAlias = NDArray[np.uint16]
Rows: TypeAlias = NDArray[np.intp]

# Fractions are 16-bit fixed point, which NumPy compares and widens much faster than half floats.
ONE = 65535
DTYPES = {
    "BOOL": "?",
    "U8": "u1",
    "I8": "i1",
    "U16": "<u2",
    "I32": "<i4",
    "I64": "<i8",
    "F16": "<f2",
    "F32": "<f4",
}


def write(path: Path, columns: Mapping[str, NDArray[Any]]) -> None:
    write_synced(path, save({name: np.ascontiguousarray(x) for name, x in columns.items()}))


def mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def read(memory: mmap.mmap) -> Columns:
    """The arrays as views of the file; the library's own loader would copy them."""
    data = np.frombuffer(memory, np.uint8)
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])]
        .view(DTYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
    }


def to_fixed(fractions: NDArray[Any]) -> Fixed:
    scaled = np.multiply(fractions, ONE, dtype=np.float32)
    # Unlike `clip`, `fmax` turns NaN into 0.
    return np.rint(np.minimum(np.fmax(scaled, 0), ONE)).astype(np.uint16)


def from_fixed(fixed: Fixed) -> Floats:
    return fixed * np.float32(1 / ONE)


def fold(text: str) -> bytes:
    """Text without its case and accents, as it is stored and sought."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.casefold().encode(errors="replace")

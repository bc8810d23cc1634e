"""The vectors of a segment's photos."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Columns


def vector_columns(space: str, rows: NDArray[np.uint16], vectors: NDArray[np.float16]) -> Columns:
    return {f"vector.{space}": vectors, f"vector.{space}.row": rows}

"""The vectors of a segment's photos and regions, and the FAISS indexes that shortlist them.

The indexes hold 4-bit product-quantised codes, which FAISS scans in SIMD registers. Every code is
read, so no filter can starve a search, and there is little to train.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import ONE, Columns, Floats, Rows, from_fixed
from indexer.vision.evidence import REGION_EMBEDDING_SIZE, SPACES, TRAITS

FEWEST_INDEXED = 2048  # vectors; fewer are as quickly compared one by one
TRAINING_SAMPLE = 2048
BATCH = 16_384
# These are compared by distance, and all others by dot product.
BY_DISTANCE = SPACES["colour"], SPACES["texture"], SPACES["layout"]
SQUARES = 0.01  # scales them down, so that they have no say in which code a vector gets
# Regions that are less likely or smaller than this are never offered as matches.
LEAST_PROBABILITY, LEAST_AREA = 0.5, 0.005
# How many numbers of a region's vector stand for each of its qualities, in order.
QUALITIES = {"content": REGION_EMBEDDING_SIZE, "colour": 6, "texture": 6, "shape": 8, "position": 4}

# Lightness, red against green, and yellow against blue, each scaled to an angle in half turns.
_OPPONENTS = np.array([[0.2, 0.2, 0.2], [0.75, -0.75, 0], [0.375, 0.375, -0.75]], np.float32).T


def vector_columns(space: str, rows: NDArray[np.uint16], vectors: NDArray[np.float16]) -> Columns:
    def coded(at: Rows) -> Floats:
        some = widened(vectors[at])
        return interleaved(some, SQUARES * some**2) if space in BY_DISTANCE else some

    columns: Columns = {f"vector.{space}": vectors, f"vector.{space}.row": rows}
    if len(vectors) >= FEWEST_INDEXED:
        columns[f"vector.{space}.codes"] = _codes(len(vectors), coded, 4, space not in BY_DISTANCE)
    return columns


def region_columns(columns: Columns) -> Columns:
    """The index of the regions in a segment's other columns."""
    regions = matchable(columns)
    if len(regions) < FEWEST_INDEXED:
        return {}
    return {"region.codes": _codes(len(regions), lambda at: stored(columns, regions[at]), 3, True)}


def matchable(columns: Columns) -> NDArray[np.int32]:
    """The regions that have vectors, by photo."""
    likely = columns["region.probability"] >= int(LEAST_PROBABILITY * ONE)
    large = columns["region.area"] >= int(LEAST_AREA * ONE)
    regions = np.flatnonzero(likely & large).astype(np.int32)
    return regions.take(np.argsort(columns["region.row"].take(regions), kind="stable"))


def interleaved(numbers: Floats, squares: Floats) -> Floats:
    """With each number's square beside it, a weighted distance is a dot product."""
    return np.stack([numbers, squares], axis=-1).reshape(*numbers.shape[:-1], -1)


def padded(vectors: Floats, length: int) -> Floats:
    longer = np.zeros((*vectors.shape[:-1], length), np.float32)
    longer[..., : vectors.shape[-1]] = vectors
    return longer


def stored(columns: Columns, regions: NDArray[np.integer]) -> Floats:
    """The vectors of some of a segment's regions."""

    def column(name: str) -> NDArray[Any]:
        values = columns[f"region.{name}"].take(regions, 0)
        return from_fixed(values) if values.dtype == np.uint16 else values

    return _region_vectors(column)


def described(regions: NDArray[np.void]) -> Floats:
    """The vectors of regions as an analyser gives them."""

    def column(name: str) -> NDArray[Any]:
        field, _, position = name.partition(".")
        return (regions[field][:, int(position)] if position else regions[field]).astype(np.float32)

    return _region_vectors(column)


def by_quality(region_vectors: Floats) -> dict[str, Floats]:
    bounds = np.cumsum(list(QUALITIES.values()))[:-1]
    return dict(zip(QUALITIES, np.split(region_vectors, bounds, axis=-1), strict=True))


def widened(vectors: NDArray[np.float16]) -> Floats:
    """FAISS does this with the processor's own instruction, ten times as fast as NumPy."""
    import faiss

    halves = np.ascontiguousarray(vectors).view(np.uint16)
    floats = np.empty(vectors.shape, np.float32)
    source, destination = faiss.swig_ptr(halves), faiss.swig_ptr(floats)
    # Its threads would gain nothing here, and then spin on the cores that searches need.
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)  # for the calling thread alone
    faiss.fp16_to_fp32(halves.size, source, destination)  # type: ignore[attr-defined]
    faiss.omp_set_num_threads(threads)
    return floats


def centroids(quantiser: Any) -> Floats:
    """What each of the 16 values of each code stands for."""
    import faiss

    values: Floats = faiss.vector_to_array(quantiser.centroids)
    return values.reshape(quantiser.M, quantiser.ksub, quantiser.dsub)


def _region_vectors(column: Callable[[str], NDArray[Any]]) -> Floats:
    """A unit vector for each quality, side by side, so that any emphasis is one dot product."""

    def traits(*names: str) -> list[Floats]:
        return [column(f"traits.{TRAITS.index(name)}") / np.float32(2 * 255) for name in names]

    x0, y0, x1, y1 = column("box").T
    return np.hstack(
        [
            column("embedding") / np.float32(127),
            _on_circles(*(column("colour") / np.float32(255) @ _OPPONENTS).T),
            _on_circles(*traits("smooth", "textured", "stripy")),
            _on_circles(x1 - x0, y1 - y0, *traits("round", "elongated")),
            _on_circles(column("centre.0"), column("centre.1")),
        ]
    )


def _on_circles(*half_turns: Floats) -> Floats:
    """Numbers as points on circles: two such vectors' product is the mean cosine of their gaps."""
    angles = np.column_stack(half_turns) * np.float32(np.pi)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=2)
    return points.reshape(len(angles), 2 * len(half_turns)) / np.float32(len(half_turns) ** 0.5)


def _codes(
    count: int, vectors: Callable[[Rows], Floats], per_code: int, unbiased: bool
) -> NDArray[np.uint8]:
    import faiss

    sample = vectors(np.linspace(0, count - 1, TRAINING_SAMPLE, dtype=np.intp))
    codes = -(-sample.shape[1] // per_code)
    sample = padded(sample, codes * per_code)
    # One list, since only the inverted kind of fast scan can search down to a threshold.
    kind = f"IVF1,PQ{codes}x4fs"
    index: Any = faiss.index_factory(sample.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
    index.pq.cp.niter = 10
    index.train(sample)
    for start in range(0, count, BATCH):
        index.add(padded(vectors(np.arange(start, min(start + BATCH, count))), index.d))
    if unbiased:
        _stretch(index.pq, sample)
    serialised: NDArray[np.uint8] = faiss.serialize_index(index)
    return serialised


def _stretch(quantiser: Any, sample: Floats) -> None:
    """Coding draws vectors towards their mean, so strong matches would look weak. Undo that."""
    import faiss

    shape = len(sample), quantiser.M, quantiser.dsub
    true, coded = sample.reshape(shape), quantiser.decode(quantiser.compute_codes(sample))
    spread, left = (each.var(axis=0).sum(axis=1) + 1e-12 for each in (true, coded.reshape(shape)))
    mean = true.mean(axis=0)[:, None]
    stretched = mean + (centroids(quantiser) - mean) * (spread / left)[:, None, None]
    faiss.copy_array_to_vector(stretched.astype(np.float32).ravel(), quantiser.centroids)

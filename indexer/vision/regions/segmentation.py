"""Sinclair's segmentation: grow regions from the points farthest from any edge, then merge."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from indexer.vision.regions import texture
from indexer.vision.regions.arrays import Floats, Pixels, blur, gradients, to_lab

EDGE = 150.0  # the least strength of an edge
MOST_EDGES = 0.4  # of the pixels: a busy photo needs room for seeds too
MOST_SEEDS = 150
MOST_REGIONS = 20
SMALLEST = 0.003  # of the photo
DISTINCT = 2.2  # neighbours that cost more than this to merge stay apart

Labels = NDArray[np.int32]


def segment(pixels: Pixels) -> Labels:
    """A map of connected regions of like colour and texture, numbered from 0, largest first."""
    edges = _edge_strength(pixels)
    patches = _grow(pixels, _seeds(edges))
    return _merge(patches, _appearance(pixels), edges)


def _edge_strength(pixels: Pixels) -> Floats:
    """Change in brightness, squared, plus three times the change in the channels' differences."""
    brightness = colour = np.zeros(pixels.shape[:2], np.float32)
    for gradient in gradients(blur(pixels.astype(np.float32), 0.7)):
        red, green, blue = gradient.transpose(2, 0, 1)
        brightness = brightness + (red + green + blue) ** 2
        colour = colour + (blue - green) ** 2 + (red - blue) ** 2 + (green - red) ** 2
    return brightness + 3 * np.sqrt(colour)


def _seeds(edges: Floats) -> Labels:
    """Numbered from 1: the plateaus and peaks of the distance from the nearest edge."""
    clear = edges <= max(EDGE, float(np.quantile(edges[::2, ::2], 1 - MOST_EDGES)))
    distance = cv2.distanceTransform(clear.view(np.uint8), cv2.DIST_L2, 3)
    peaks = clear & (distance >= 0.8 * cv2.dilate(distance, np.ones((7, 7), np.uint8)))
    count, seeds = cv2.connectedComponents(peaks.view(np.uint8))
    room = np.bincount(seeds[peaks], np.minimum(distance[peaks], edges.size), count)
    kept = np.argsort(-room[1:], kind="stable")[:MOST_SEEDS] + 1
    numbers = np.zeros(count, np.int32)
    numbers[kept] = np.arange(1, len(kept) + 1)
    return numbers.take(np.asarray(seeds, np.int32))


def _grow(pixels: Pixels, seeds: Labels) -> Labels:
    """Numbered from 0: each seed floods outwards, over the smallest colour steps first."""
    # OpenCV spends the outermost pixels on a border, and leaves a line between regions.
    framed = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "edge")
    labels = np.asarray(cv2.watershed(framed, np.pad(seeds, 1)), np.int32)[1:-1, 1:-1]
    colours = framed.astype(np.int16)
    while len(gaps := np.argwhere(labels <= 0)):
        y, x = gaps.T + 1
        ys, xs = y + np.array([[-1], [1], [0], [0]]), x + np.array([[0], [0], [-1], [1]])
        around = np.pad(labels, 1)[ys, xs]
        steps = np.where(around > 0, np.abs(colours[ys, xs] - colours[y, x]).sum(-1), 1000)
        labels[y - 1, x - 1] = around[steps.argmin(0), np.arange(len(gaps))]
    return labels - 1


def _appearance(pixels: Pixels) -> Floats:
    """Colour and texture at each pixel, in units that make equal differences equally telling."""
    lab = to_lab(pixels)
    rough = blur(texture.roughness(np.ascontiguousarray(lab[..., 0])), 2.0)
    # Inside a texture only the average colour matters, which lets its light and dark bits unite.
    within = np.clip(2.5 * rough - 1, 0, 1)[..., None]
    lab += within * (blur(lab, 2.5) - lab)
    return np.dstack([lab * np.array([0.7, 1.3, 1.3], np.float32), 25 * rough])


def _merge(patches: Labels, appearance: Floats, edges: Floats) -> Labels:
    """Cluster neighbouring patches, always joining the pair that is hardest to tell apart."""
    flat = patches.ravel()
    count = int(flat.max()) + 1
    sizes = np.bincount(flat, minlength=count) / flat.size
    channels = appearance.reshape(flat.size, -1).T
    totals = np.stack([np.bincount(flat, channel, count) for channel in channels], 1)
    means = totals / (sizes[:, None] * flat.size)
    shared, contrast = _boundaries(patches, np.minimum(np.sqrt(edges / EDGE), 3), count)

    def costs(region: int) -> Floats:
        """Of joining each neighbour: more for large regions, and across a clear edge."""
        row = np.full(count, np.inf)
        (others,) = shared[region].nonzero()
        difference = np.sqrt(np.square(means[others] - means[region]).sum(1))
        size = sizes[others] * sizes[region] / (sizes[others] + sizes[region])
        edge = contrast[region, others] / shared[region, others]
        row[others] = (
            difference * size**0.5 * (0.2 + 0.4 * edge) * np.where(size < SMALLEST, 0.3, 1)
        )
        return row

    table = np.array([costs(region) for region in range(count)])
    owners = np.arange(count)
    for remaining in range(count, 1, -1):
        kept, gone = divmod(int(table.argmin()), count)
        if table[kept, gone] > DISTINCT and remaining <= MOST_REGIONS:
            break
        means[kept] += (means[gone] - means[kept]) * sizes[gone] / (sizes[kept] + sizes[gone])
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
        for matrix in (shared, contrast):
            matrix[kept] += matrix[gone]
            matrix[:, kept] = matrix[kept]
            matrix[kept, kept] = matrix[:, gone] = 0
        owners[owners == gone] = kept
        table[gone] = table[:, gone] = np.inf
        table[kept] = table[:, kept] = costs(kept)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return ranks[owners].astype(np.int32).take(patches)


def _boundaries(patches: Labels, edges: Floats, count: int) -> tuple[Floats, Floats]:
    """For each pair of patches, the length of their boundary and the sum of `edges` along it."""
    first = np.concatenate([patches[1:].ravel(), patches[:, 1:].ravel()])
    second = np.concatenate([patches[:-1].ravel(), patches[:, :-1].ravel()])
    strength = np.concatenate([edges[1:].ravel(), edges[:, 1:].ravel()])
    crossing = first != second
    pairs = first[crossing] * count + second[crossing]
    length = np.bincount(pairs, minlength=count**2).reshape(count, count).astype(np.float64)
    total = np.bincount(pairs, strength[crossing], count**2).reshape(count, count)
    return length + length.T, np.add(total, total.T, dtype=np.float64)

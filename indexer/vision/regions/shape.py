"""The words for a region's outline."""

from __future__ import annotations

import math

import cv2
import numpy as np
from cv2.typing import MatLike

from indexer.vision.regions.arrays import Floats, Masks, rise


def shapes(masks: Masks) -> dict[str, Floats]:
    """The probability of each shape word, for masks that are not empty."""
    measured = np.array([_measure(mask) for mask in masks], np.float32).T
    aspect, levelness, straightness, convexity, circularity, framed, area = measured
    stretch = np.log2(aspect)
    # An outline that the frame cuts, or that a few pixels draw, says little of the real one.
    whole = rise(framed, 0.3, 0.1) * rise(area, 6, 20)
    oblong = rise(stretch, 0.4, 1.2)
    return {
        "straight": rise(stretch, 2.2, 3.2) * rise(straightness, 0.6, 0.85),
        "blob": rise(stretch, 1.4, 0.8) * rise(convexity, 0.72, 0.88) * whole,
        "round": rise(circularity, 0.65, 0.79) * whole,
        "elongated": rise(stretch, 1.0, 1.9),
        "horizontal": oblong * rise(levelness, 0.45, 0.85),
        "vertical": oblong * rise(levelness, -0.45, -0.85),
    }


def _measure(mask: Masks) -> tuple[float, ...]:
    image = mask.view(np.uint8)
    left, top, width, height = cv2.boundingRect(image)
    crop = image[top : top + height, left : left + width]
    moments = cv2.moments(crop, binaryImage=True)
    area = moments["m00"]
    # A pixel is a square, with a variance of its own.
    xx, yy = moments["mu20"] / area + 1 / 12, moments["mu02"] / area + 1 / 12
    difference = math.hypot(xx - yy, 2 * moments["mu11"] / area)
    major, minor = (xx + yy + difference) / 2, (xx + yy - difference) / 2

    outlines, _ = cv2.findContours(crop, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    enclosed = max(map(_pixels_within, outlines))  # a ring is round too
    hull = cv2.convexHull(np.concatenate(outlines))
    perimeter = cv2.arcLength(hull, closed=True)
    _, radius = cv2.minEnclosingCircle(hull)
    on_frame = sum(map(np.count_nonzero, (mask[0], mask[-1], mask[:, 0], mask[:, -1])))
    return (
        math.sqrt(major / minor),
        (xx - yy) / (difference + 1e-6),  # 1 lying, -1 standing
        area / (12 * math.sqrt(major * minor)),  # 1 for a bar, less for a bent one
        area / _pixels_within(hull),
        enclosed / (math.pi * (radius + 0.4) ** 2),
        on_frame / (perimeter + 4),
        area,
    )


def _pixels_within(outline: MatLike) -> float:
    # An outline joins the centres of pixels, and leaves out half of each.
    return cv2.contourArea(outline) + cv2.arcLength(outline, closed=True) / 2 + 1

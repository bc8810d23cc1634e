"""The shape of a smooth region's brightness surface: dome, bowl, ridge or valley."""

from __future__ import annotations

import numpy as np

from indexer.vision.regions.arrays import Floats, Masks, rise

FEWEST_PIXELS = 24
MOST_PIXELS = 400  # a sample of this many settles six coefficients


def shadings(lightness: Floats, masks: Masks) -> dict[str, Floats]:
    """The probability of each shading word, from a quadratic fitted to each region."""
    low, high, fit = np.array([_curvatures(lightness, mask) for mask in masks], np.float32).T
    strongest = np.where(-low > high, low, high)
    ratio = (low + high - strongest) / np.where(strongest == 0, 1, strongest)
    curved = rise(np.abs(strongest), 0.7, 2.0) * rise(fit, 0.25, 0.6)
    both_ways = rise(ratio, 0.2, 0.45)
    one_way = (1 - both_ways) * rise(ratio, -0.45, -0.2)  # anything less is a saddle
    light_middle = strongest < 0
    return {
        "dome": curved * both_ways * light_middle,
        "bowl": curved * both_ways * ~light_middle,
        "ridge": curved * one_way * light_middle,
        "valley": curved * one_way * ~light_middle,
    }


def _curvatures(lightness: Floats, mask: Masks) -> tuple[float, float, float]:
    """The principal curvatures, and the share that they explain of what a mere slope cannot."""
    inside = np.flatnonzero(mask)
    if len(inside) < FEWEST_PIXELS:
        return 0, 0, 0
    inside = inside[:: len(inside) // MOST_PIXELS + 1]
    values = lightness.take(inside).astype(np.float64)
    # In units of the region's own spread, so that a long dome is still a dome.
    places = np.array(np.divmod(inside, mask.shape[1]), np.float64)
    places -= places.mean(1, keepdims=True)
    spreads, axes = np.linalg.eigh(places @ places.T / len(inside))
    if spreads[0] < 1:
        return 0, 0, 0
    u, v = (axes / np.sqrt(spreads)).T @ places
    terms = np.array([np.ones_like(u), u, v, u * u, u * v, v * v])
    # The first three terms are orthonormal, so the best plane is a projection.
    bends = values - (terms[:3] @ values / len(inside)) @ terms[:3]
    coefficients = np.linalg.solve(terms @ terms.T + 1e-3 * np.eye(6), terms @ bends)
    explained = 1 - np.square(bends - coefficients @ terms).sum() / (bends @ bends + 1e-6)
    uu, uv, vv = coefficients[3:]
    middle, half_gap = (uu + vv) / 2, np.hypot(uu - vv, uv) / 2
    return middle - half_gap, middle + half_gap, explained

"""Conditions on what a file says of itself. They hold or they do not."""

from __future__ import annotations

from datetime import date
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.building import UNDATED
from cbir.search.index.snapshot import Index
from ontology.tree import Field, Format, Rating, Taken

Condition: TypeAlias = Taken | Field | Rating | Format

SQUARE = 1.05  # the longest that one side of a square photo is, against the other


def holds(condition: Condition, index: Index) -> NDArray[np.bool_]:
    match condition:
        case Field(name, text):
            return index.containing(name, text)
        case Rating(low, high):
            ratings = index.fact("rating")
            return (ratings >= low) & (ratings <= high)
        case Format(shape):
            ratios = index.fact("shape")
            wide, tall = ratios > SQUARE, ratios < 1 / SQUARE
            return {"landscape": wide, "portrait": tall, "square": ~wide & ~tall}[shape]
        case Taken(start, end, month):
            times = index.fact("taken")
            chosen = times >= (_seconds(start) if start else UNDATED + 1)
            if end:
                chosen &= times < _seconds(end)
            if month:
                chosen &= index.fact("month") % 12 == month - 1
            return chosen


def _seconds(moment: date) -> np.int64:
    """Plain integers are compared several times as fast as NumPy's times."""
    return np.datetime64(moment, "s").astype(np.int64)

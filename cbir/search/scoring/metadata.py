"""Conditions on what a file says of itself. They hold or they do not."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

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
            times = index.fact("taken").view("datetime64[s]")
            chosen = ~np.isnat(times)
            if start:
                chosen &= times >= np.datetime64(start, "s")
            if end:
                chosen &= times < np.datetime64(end, "s")
            if month:
                chosen &= index.fact("month") % 12 == month - 1
            return chosen

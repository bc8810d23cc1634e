"""Examples for benchmarks: labelled things in photos, and rough sketches of photos."""

from __future__ import annotations

import json
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from PIL import Image, ImageDraw

from ontology.tree import Box

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
LARGE = 0.08  # of the photo
CANVAS = 128
DABS = 6


class Thing(NamedTuple):
    file: Path
    label: str
    box: Box


def things(folder: Path) -> list[Thing]:
    """Every box in the folder's `labels.jsonl`."""
    lines = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    return [
        Thing(folder / "photos" / line["photo"], label, tuple(box))
        for line in lines
        for label, *box in line["boxes"]
    ]


def large_things(folder: Path, each: int, rng: random.Random) -> list[Thing]:
    """So many of each kind that has enough, no two from one photo. People are everywhere."""
    candidates = [t for t in things(folder) if t.label != "person" and _area(t.box) >= LARGE]
    rng.shuffle(candidates)
    by_kind = defaultdict(list)
    for thing in {thing.file: thing for thing in candidates}.values():
        by_kind[thing.label].append(thing)
    return [thing for kind in by_kind.values() if len(kind) >= each for thing in kind[:each]]


def sketched(image: Image.Image, rng: random.Random) -> Image.Image:
    """A few dabs of the photo's colours, each somewhat off in its place and its shade."""
    small = np.asarray(image.resize((CANVAS, CANVAS), Image.Resampling.BOX))
    sketch, radius = Image.new("RGBA", (CANVAS, CANVAS)), CANVAS // 6
    for cell in rng.sample(range(9), DABS):
        y, x = (radius * (2 * place + 1) for place in divmod(cell, 3))
        seen = np.median(small[y - radius : y + radius, x - radius : x + radius], axis=(0, 1))
        colour = (seen + rng.gauss(0, 15) + [rng.gauss(0, 10) for _ in seen]).clip(0, 255)
        x, y = (round(place + rng.gauss(0, 0.05 * CANVAS)) for place in (x, y))
        ImageDraw.Draw(sketch).circle((x, y), radius, tuple(colour.astype(int).tolist()))
    return sketch


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])

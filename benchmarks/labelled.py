"""Examples for benchmarks: labelled things in photos, and pictures made from photos."""

from __future__ import annotations

import json
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from indexer.vision import boxes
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


def photos_by_label(folder: Path, ids: dict[str, int]) -> dict[str, set[int]]:
    showing = defaultdict(set)
    for thing in things(folder):
        showing[thing.label].add(ids[thing.file.name])
    return showing


def large_things(folder: Path, each: int, rng: random.Random) -> list[Thing]:
    """So many of each kind that has enough, no two from one photo. People are everywhere."""
    candidates = [
        t for t in things(folder) if t.label != "person" and boxes.areas(np.array(t.box)) >= LARGE
    ]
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


def detail(image: Image.Image, rng: random.Random) -> Image.Image:
    """A quarter of the photo, turned by up to 20° and darker."""
    x, y = (rng.uniform(0.1, 0.4) * side for side in image.size)
    turned = image.rotate(rng.uniform(-20, 20), Image.Resampling.BICUBIC)
    return turned.crop((x, y, x + image.width / 2, y + image.height / 2)).point(lambda v: 0.7 * v)


def hung(image: Image.Image, wall: Image.Image, rng: random.Random) -> tuple[Image.Image, Box]:
    """The wall with a small print of the photo askew on it, and the box around the print."""
    small = ImageOps.contain(image, (wall.width * 2 // 5, wall.height * 2 // 5)).convert("RGBA")
    small = small.rotate(rng.uniform(-20, 20), Image.Resampling.BICUBIC, expand=True)
    x, y = (rng.randrange(room - side) for room, side in zip(wall.size, small.size, strict=True))
    scene = wall.copy()
    scene.paste(small, (x, y), small)
    x0, y0, x1, y1 = np.divide([x, y, x + small.width, y + small.height], wall.size * 2).tolist()
    return scene, (x0, y0, x1, y1)

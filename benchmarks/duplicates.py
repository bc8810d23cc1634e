"""Make copies and burst shots of FOLDER's photos, and see how well the copies alone are grouped.

It works in a temporary library, and counts pairs of files.
"""

from __future__ import annotations

import json
import random
import shutil
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import click
from PIL import Image

from benchmarks.command import cbir, scratch_library
from benchmarks.labelled import FOLDER
from indexer.decoding import decode

Edit = Callable[[Image.Image, random.Random], tuple[Image.Image, int]]  # and a JPEG quality


def _resized(image: Image.Image, rng: random.Random) -> Image.Image:
    scale = rng.uniform(0.3, 0.8)
    return image.resize([round(side * scale) for side in image.size], Image.Resampling.LANCZOS)


def _cropped(image: Image.Image, rng: random.Random) -> Image.Image:
    left, top, right, bottom = (rng.uniform(0, 0.08) * side for side in image.size * 2)
    return image.crop((left, top, image.width - right, image.height - bottom))


def _moved(image: Image.Image, rng: random.Random) -> Image.Image:
    """The camera is still, and something near the middle moves by a fortieth of the width."""
    x, y = (round(side * rng.uniform(0.3, 0.5)) for side in image.size)
    later = image.copy()
    subject = image.crop((x, y, x + image.width // 5, y + image.height // 4))
    later.paste(subject, (x + image.width // 40, y))
    return later


def _shaken(image: Image.Image, rng: random.Random) -> Image.Image:
    """Nothing moves but the camera, which turns by about a degree."""
    turned = image.rotate(rng.choice([-1, 1]) * rng.uniform(0.5, 1.5), Image.Resampling.BICUBIC)
    margin = max(image.size) // 50
    return turned.crop((margin, margin, image.width - margin, image.height - margin))


COPIES: dict[str, Edit] = {
    "resized": lambda image, rng: (_resized(image, rng), 85),
    "recompressed": lambda image, rng: (image, rng.randint(20, 60)),
    "cropped": lambda image, rng: (_cropped(image, rng), 85),
    "all three": lambda image, rng: (_resized(_cropped(image, rng), rng), rng.randint(40, 70)),
}
BURSTS: dict[str, Edit] = {
    "moved": lambda image, rng: (_moved(image, rng), 90),
    "shaken": lambda image, rng: (_shaken(image, rng), 90),
}


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
@click.option("--photos", default=200, type=click.IntRange(min=2), help="How many to take.")
@click.option("--seed", default=0)
def main(folder: Path, photos: int, seed: int) -> None:
    rng = random.Random(seed)
    sources = sorted(folder.glob("*.jpg"))
    with scratch_library() as (made, library):
        true = set()
        for number, source in enumerate(rng.sample(sources, min(photos, len(sources)))):
            true |= set(combinations(sorted(_family(source, number, made, rng)), 2))
        cbir("index", "--glance", str(made), env=library)
        groups = map(json.loads, cbir("duplicates", "--json", env=library).splitlines())
        names = (sorted(Path(file).stem for file in group["files"]) for group in groups)
        found = {pair for group in names for pair in combinations(group, 2)}
        click.echo(f"{len(list(made.iterdir()))} files, {len(true)} pairs of copies")
    right = len(found & true)
    click.echo(f"precision {right / max(len(found), 1):.3f}, recall {right / len(true):.3f}")
    for title, pairs in ("missed", true - found), ("wrong", found - true):
        kinds = Counter(" & ".join(name.partition("-")[2] for name in pair) for pair in pairs)
        click.echo(f"{title}: {dict(kinds)}")


def _family(source: Path, number: int, folder: Path, rng: random.Random) -> list[str]:
    """Of four photos, two get copies, one gets a burst shot, and one is left alone."""
    image, names = decode(source, 4096), [f"{number}-original"]
    shutil.copyfile(source, folder / f"{number}-original.jpg")
    if number % 20 == 0:
        names.append(shutil.copyfile(source, folder / f"{number}-identical.jpg").stem)
    edits = [rng.sample(list(COPIES), 2), rng.sample(list(BURSTS), 1), []][max(number % 4 - 1, 0)]
    for kind in edits:
        edited, quality = (COPIES | BURSTS)[kind](image, rng)
        edited.save(folder / f"{number}-{kind}.jpg", quality=quality)
        if kind in COPIES:
            names.append(f"{number}-{kind}")
    return names


if __name__ == "__main__":
    main()

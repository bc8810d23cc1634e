"""What each pixel of a training photo is known to be, in our kinds of stuff and in nearness.

The data sets disagree on names and leave much out, so a label is 1, 0 or NaN for unknown. Where
they have nothing (skin, most clouds, snow and sand, nearness), rules on boxes, captions and
colours make weak labels.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from indexer.vision import boxes
from indexer.vision.arrays import Array
from indexer.vision.labels import OBJECTS, STUFF
from training.data import Photo
from training.pages import Page

KINDS = (*(label.removeprefix("stuff:") for label in STUFF), "near")

# What the data sets' classes are, and with a `?`, what they may be. They are nothing else.
THING = "?cloth ?wood ?flowers"
PERSON = "?cloth ?skin"
MEANINGS = {
    "sky ?clouds": "sky sky-other sky-other-merged",
    "sky clouds": "clouds",
    "?sky ?clouds": "fog",
    "trees": "tree trees tree-merged palm_tree",
    "trees ?wood": "tree_trunk branch",
    "trees ?flowers": "bush bushes hedge",
    "?trees ?flowers ?grass": "plant plants plant-other leaves moss straw",
    "flowers": "flower flowers",
    "grass": "grass grass-merged",
    "?grass ?sand ?road ?floor ?snow": "field land ground ground-other playingfield",
    "?sand ?road ?rock": "dirt dirt-merged gravel mud railroad path",
    "road": "road",
    "road ?brick ?floor": "pavement pavement-merged sidewalk",
    "?road ?floor ?wood ?building ?rock": "platform stairs staircase step steps",
    "sand": "sand sand_beach",
    "snow ?mountain": "snow",
    "water": "water water-other river sea river_water sea_water",
    "mountain ?rock ?trees ?grass ?snow": "mountain mountain-merged hill",
    "mountain rock": "rocky_mountain",
    "mountain snow ?rock": "snowy_mountain",
    "rock ?mountain": "rock rocks rock-merged stone stones",
    "building ?brick ?wood": "building buildings building-other building-other-merged house "
    "skyscraper roof balcony",
    "?building ?wall ?wood ?brick": "bridge fence fence-merged gate column beam door door-stuff "
    "door_frame double_door window window-other pane shop_window shutter structural-other "
    "railing awning",
    "wall ?building ?brick ?wood": "wall",
    "wall ?building": "wall-other wall-other-merged wall-concrete wall-panel wall-tile",
    "wall ?building ?rock ?brick": "wall-stone",
    "wall brick ?building": "wall-brick",
    "wall wood ?building": "wall-wood",
    "floor ?wood ?cloth": "floor floor-other floor-other-merged",
    "floor": "floor-marble floor-stone floor-tile",
    "floor wood": "floor-wood",
    "floor ?cloth": "carpet rug rug-merged mat",
    "ceiling ?wood": "ceiling ceiling-other ceiling-tile ceiling-merged",
    "wood": "wood",
    "cloth": "cloth clothes curtain blanket towel textile-other pillow cushion",
    PERSON: "person people person_sitting person_standing person_walking",
    f"{THING} ?skin": "other",
    f"{THING} ?skin ?rock": "foreground",
}
# Stanford has eight classes for everything, so each of them is broader.
STANFORD = {
    "road": "road ?sand ?snow ?brick ?rock ?wood",
    "tree": "trees ?flowers",
    "mountain": "mountain ?rock ?snow ?sand",
}
# Scenes or captions in which the ground is known without a mask.
GROUNDS = {
    "snow": ("ski_slope", "snow|snowy"),
    "sand": ("desert/sand", "sand|sandy"),
}
GROUND = "floor grass road sand snow water"
BACKDROP = "sky mountain ceiling"


def labels(photo: Photo, height: int, width: int) -> Array:
    """[height, width, KINDS]"""
    pixels = np.asarray(photo.image().resize((width, height), Image.Resampling.BOX))
    known = np.full((height, width, len(KINDS)), np.nan, np.float32)
    if isinstance(photo, Page):
        known[..., :-1] = 0
        return known
    people = np.zeros((height, width), bool)
    if photo.mask_path.exists():
        mask = photo.mask(height, width)
        table, is_person = _table(photo.path.parents[1])
        known, people = table[mask], is_person[mask]
    _add_ground(known, photo, pixels)
    _add_clouds(known, pixels)
    _add_skin_and_clothes(known, pixels, people)
    _add_layout(known)
    _add_boxes(known, photo)
    return known


def _row(meaning: str) -> Array:
    row = np.zeros(len(KINDS), np.float32)
    row[-1] = np.nan
    for word in meaning.split():
        row[KINDS.index(word.lstrip("?"))] = np.nan if word.startswith("?") else 1
    return row


@cache
def _table(collection: Path) -> tuple[Array, Array]:
    meanings = {name: meaning for meaning, names in MEANINGS.items() for name in names.split()}
    if collection.name == "stanford":
        meanings |= STANFORD
    table, is_person = np.full((256, len(KINDS)), np.nan, np.float32), np.zeros(256, bool)
    for value, name in json.loads((collection / "classes.json").read_bytes()).items():
        table[int(value)] = _row(meanings.get(name, THING))
        is_person[int(value)] = meanings.get(name) == PERSON
    return table, is_person


def _any(known: Array, kinds: str) -> Array:
    return np.any(known[..., [KINDS.index(kind) for kind in kinds.split()]] == 1, axis=-1)


def _heights(known: Array) -> Array:
    return np.linspace(0, 1, len(known))[:, None]


def _add_ground(known: Array, photo: Photo, pixels: Array) -> None:
    free = np.isnan(known).all(axis=-1) & (_heights(known) > 0.7)
    for box in photo.boxes()[1]:
        free &= ~boxes.covered(box, *free.shape)
    red, _, blue = np.moveaxis(pixels.astype(int), -1, 0)
    looks = {"snow": (red > 130) & (abs(blue - red - 15) < 35), "sand": red > blue + 15}
    for kind, (scene, words) in GROUNDS.items():
        if photo.labels.get("scene") == scene or photo.mentions(words) >= 2:
            known[free & looks[kind]] = _row(kind)


def _add_clouds(known: Array, pixels: Array) -> None:
    red, _, blue = np.moveaxis(pixels.astype(int), -1, 0)
    sky = _any(known, "sky")
    clear = sky & (blue - red > 0.25 * blue)
    known[clear, KINDS.index("clouds")] = 0
    # Haze and a burnt-out sky are pale too, but smoothly so.
    mottled = abs(red - cv2.medianBlur(red.astype(np.uint8), 9)) > 4
    inner = cv2.erode(sky.astype(np.uint8), np.ones((7, 7), np.uint8)).astype(bool)
    if inner.sum() > 0.02 * sky.size:
        share = mottled[inner].mean()
        if share > 0.12:
            known[sky & (blue - red < 0.15 * blue), KINDS.index("clouds")] = 1
        elif share < 0.02:
            known[sky & ~_any(known, "clouds"), KINDS.index("clouds")] = 0


def _add_skin_and_clothes(known: Array, pixels: Array, people: Array) -> None:
    light, red, blue = np.moveaxis(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb), -1, 0)
    flesh = (red > 138) & (red < 170) & (blue > 90) & (blue < 126)
    if flesh[people].any():  # in a photo without colour, the rule says nothing
        known[people & flesh] = _row("skin")
        known[people & ((red < 131) | (red > 178)) & (light > 30)] = _row("cloth")


def _add_layout(known: Array) -> None:
    if _any(known, "sky trees road grass building").mean() > 0.05:
        known[_any(known, "wall"), KINDS.index("wall")] = 0  # ours are internal walls
    upper = _heights(known) < 0.4
    known[_any(known, BACKDROP) | upper & _any(known, f"building trees wall {GROUND}"), -1] = 0
    known[_any(known, GROUND) & (_heights(known) > 0.8), -1] = 1


def _add_boxes(known: Array, photo: Photo) -> None:
    """The heart of a box is the thing itself, which is near if it is among the largest."""
    names, outlines = photo.boxes()
    sizes = boxes.areas(outlines)
    for i in np.argsort(-sizes):
        name, box, size = names[i], outlines[i], sizes[i]
        radii = boxes.radii(box, *known.shape[:2])
        if name == "face":
            below = np.array([0, 1.4, 0, 1.4]) * (box[3] - box[1])
            known[boxes.radii(box + below, *radii.shape) < 0.6] = _row("cloth ?skin")
            known[radii < 0.7] = _row("skin")
            continue
        if f"object:{name}" in OBJECTS and name not in ("potted plant", "bicycle", "bench"):
            known[radii < 0.45, :-1] = _row(PERSON if name == "person" else THING)[:-1]
        largest = max(s for s, other in zip(sizes, names, strict=True) if other == name)
        if size > max(0.06, 0.4 * sizes.max()):
            known[radii < 0.6, -1] = 1
        elif name in ("person", "car", "truck", "bus", "boat") and size < max(0.01, largest / 8):
            known[radii < 1, -1] = 0

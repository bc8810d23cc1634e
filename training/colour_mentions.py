"""Things whose colour a caption gives: "a red bus", "a man in a blue shirt"."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from indexer.vision.arrays import Array
from indexer.vision.evidence import COLOURS
from indexer.vision.regions.arrays import shrink
from training.data import Photo

SIDE = 160
SPELLINGS = {"gray": "grey", "silver": "grey", "tan": "brown"}
NOUNS = {
    "plane": "airplane",
    "jet": "airplane",
    "bike": "bicycle",
    "sofa": "couch",
    "pony": "horse",
    "hydrant": "fire hydrant",
    "phone": "cell phone",
    "puppy": "dog",
    "van": "truck",
    "teddy": "teddy bear",
    "luggage": "suitcase",
    "scooter": "motorcycle",
    "mug": "cup",
    "racket": "tennis racket",
    "locomotive": "train",
    "taxi": "car",
    "kitten": "cat",
    **dict.fromkeys(("shirt", "jacket", "coat", "dress", "sweater", "jersey", "hoodie"), "torso"),
    **dict.fromkeys(("uniform", "outfit", "suit", "wetsuit", "sweatshirt", "blouse"), "torso"),
}
_COLOUR = "|".join([*COLOURS, *SPELLINGS])
# One or more colours, then the few words among which the noun is.
MENTION = re.compile(rf"\b((?:(?:{_COLOUR})\b(?:,? and |, | )?)+)((?:[a-z-]+ ?){{1,3}})")
NOT_ADJECTIVES = {"and", "with", "in", "on", "of", "is", "at", "photo", "picture", "image", "to"}


@dataclass(frozen=True)
class Example:
    photo: Photo
    noun: str
    named: Array  # [colours]: whether any caption calls it that
    pixels: Array
    masks: Array  # the instances that the captions may mean


def examples_in(photo: Photo) -> list[Example]:
    boxes = defaultdict(list)
    for label, x0, y0, x1, y1 in photo.labels["boxes"]:
        boxes[label].append((x0, y0, x1, y1))
        if label == "person":
            margin, height = (x1 - x0) / 10, y1 - y0
            boxes["torso"].append((x0 + margin, y0 + 0.2 * height, x1 - margin, y0 + 0.62 * height))
    named = defaultdict(set)
    for caption in photo.labels["captions"]:
        for colours, words in MENTION.findall(caption.lower()):
            if noun := _noun(words, set(boxes)):
                named[noun] |= {SPELLINGS.get(c, c) for c in re.findall(_COLOUR, colours)}
    if not named:
        return []
    pixels = shrink(np.asarray(photo.image()), SIDE)
    examples = (
        Example(photo, noun, np.isin(COLOURS, list(names)), pixels, _ellipses(boxes[noun], pixels))
        for noun, names in named.items()
    )
    return [example for example in examples if example.masks.any()]


def _noun(words: str, labels: set[str]) -> str | None:
    for word in re.findall("[a-z]+", words):
        if word in NOT_ADJECTIVES:
            break
        for form in (word, word.removesuffix("s"), word.removesuffix("es")):
            if NOUNS.get(form, form) in labels:
                return NOUNS.get(form, form)
    return None


def _ellipses(boxes: list[tuple[float, ...]], pixels: Array) -> Array:
    """Masks for the few largest boxes, which are the ones that people describe."""
    x0, y0, x1, y1 = np.array(boxes).T[..., None, None]
    height, width = pixels.shape[:2]
    y, x = (np.arange(height)[:, None] + 0.5) / height, (np.arange(width) + 0.5) / width
    masks = np.hypot((2 * x - x0 - x1) / (x1 - x0), (2 * y - y0 - y1) / (y1 - y0)) < 0.85
    areas = masks.sum((1, 2))
    largest = np.argsort(-areas, kind="stable")[:3]
    result: Array = masks[largest[areas[largest] >= areas.max() / 3]]
    return result

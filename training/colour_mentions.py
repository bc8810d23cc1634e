"""Things whose colour a caption gives: "a red bus", "a man in a blue shirt"."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from indexer.vision import boxes, silhouettes
from indexer.vision.arrays import Array
from indexer.vision.evidence import COLOURS
from indexer.vision.labels import OBJECTS
from indexer.vision.view import View
from training.data import Photo

SPELLINGS = {"gray": "grey", "silver": "grey", "tan": "brown"}
TORSO = "torso"
SYNONYMS = {
    "airplane": "plane jet",
    "bicycle": "bike",
    "car": "taxi",
    "cat": "kitten",
    "cell phone": "phone",
    "couch": "sofa",
    "cup": "mug",
    "dog": "puppy",
    "fire hydrant": "hydrant",
    "horse": "pony",
    "motorcycle": "scooter",
    "suitcase": "luggage",
    "teddy bear": "teddy",
    "tennis racket": "racket",
    "train": "locomotive",
    "truck": "van",
    TORSO: "shirt jacket coat dress sweater jersey hoodie uniform outfit suit wetsuit blouse",
}
NOUNS = {word: noun for noun, words in SYNONYMS.items() for word in words.split()}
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
    labels, outlines = photo.boxes()
    nouns = {*labels, TORSO} if "person" in labels else set(labels)
    named: dict[str, list[str]] = defaultdict(list)
    for caption in photo.labels["captions"]:
        for colours, words in MENTION.findall(caption.lower()):
            if noun := _noun(words, nouns):
                named[noun] += [SPELLINGS.get(name, name) for name in re.findall(_COLOUR, colours)]
    view = photo.view(studying=True)
    examples = []
    for noun, names in named.items():
        label = "person" if noun == TORSO else noun
        masks = _masks(view, label, outlines[np.equal(labels, label)], noun == TORSO)
        if len(masks):
            examples.append(Example(photo, noun, np.isin(COLOURS, names), view.pixels, masks))
    return examples


def _noun(words: str, nouns: set[str]) -> str | None:
    for word in re.findall("[a-z]+", words):
        if word in NOT_ADJECTIVES:
            break
        for form in (word, word.removesuffix("s"), word.removesuffix("es")):
            if NOUNS.get(form, form) in nouns:
                return NOUNS.get(form, form)
    return None


def _masks(view: View, label: str, outlines: Array, torso: bool) -> Array:
    """The product's own masks of the few largest instances, which people are likely to mean."""
    areas = boxes.areas(outlines)
    largest = np.argsort(-areas, kind="stable")[:3]
    outlines = outlines[largest[areas[largest] >= areas.max() / 3]]
    classes = np.full(len(outlines), OBJECTS.index(f"object:{label}"))
    masks = np.array(silhouettes.within(view, outlines, classes))
    if torso:
        _, top, _, bottom = outlines.T[..., None]
        depth = (np.linspace(0, 1, masks.shape[1]) - top) / (bottom - top)
        masks &= ((depth > 0.25) & (depth < 0.65))[..., None]
    return np.asarray(masks[masks.any((1, 2))])

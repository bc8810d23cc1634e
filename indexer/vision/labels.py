"""Every label that the analysers can emit, in the order of the heads' outputs."""

from __future__ import annotations

import json
from pathlib import Path

from indexer.vision.evidence import MEASURES, SEGMENT

_CLASSES = json.loads((Path(__file__).parent / "weights/classes.json").read_bytes())

OBJECTS = tuple(f"object:{name}" for name in _CLASSES["objects"])
COCO_IDS: list[int] = list(_CLASSES["objects"].values())
SCENES = tuple(f"scene:{name}" for name in _CLASSES["scenes"])
IMAGENET = tuple(f"imagenet:{synset}" for synset in _CLASSES["imagenet"])
SETTINGS = tuple(f"setting:{name}" for name in ("indoors", "outdoors", "night", "sunset"))
STUFF = tuple(
    f"stuff:{name}"
    for name in (
        *("brick", "building", "ceiling", "cloth", "clouds", "floor", "flowers", "grass"),
        *("mountain", "road", "rock", "sand", "skin", "sky", "snow", "trees", "wall", "water"),
        "wood",
    )
)
FACE = "face:face"


def all_labels() -> tuple[str, ...]:
    measures = (f"measure:{name}" for name in MEASURES)
    return (*OBJECTS, FACE, *STUFF, *IMAGENET, *SCENES, *SETTINGS, SEGMENT, *measures)

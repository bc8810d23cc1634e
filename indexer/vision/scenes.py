"""What a photo is as a whole: its scene, its setting, and the vector that finds its like."""

from __future__ import annotations

import numpy as np

from indexer.vision import regions
from indexer.vision.arrays import Array, scored, sigmoid, softmax, unit
from indexer.vision.evidence import SPACES, Findings, merge
from indexer.vision.labels import SCENES, SETTINGS
from indexer.vision.view import View


def find(view: View) -> Findings:
    scenes = softmax(view.head("scenes")(view.gist))[:-1]  # the last is "none of these"
    indoors, night, sunset = sigmoid(view.head("settings")(view.gist))
    settings = np.array([indoors, 1 - indoors, night, sunset])
    return Findings(("scene", "setting"), scored(SCENES, scenes) | scored(SETTINGS, settings))


def find_vectors(view: View) -> Findings:
    vectors = {SPACES["content"]: content(view).astype(np.float16)}
    return merge([regions.summarise(np.asarray(view.image)), Findings(vectors=vectors)])


def content(view: View) -> Array:
    """The whole photo, with more weight on its middle, where the subject tends to be."""
    summaries, patches, _ = view.tokens
    rows, columns, _ = patches.shape
    middle = patches[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4]
    return unit(unit(summaries[-1]) + 0.7 * unit(middle.mean(axis=(0, 1))))

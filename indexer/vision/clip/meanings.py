"""What a converted text tower makes of a phrase."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from indexer.vision.arrays import Array, unit
from indexer.vision.networks import runtime

PROMPTS = ("{}", "a photo of a {}.")
# Their mean is what any phrase has in common with any other, which tells nothing of a photo.
ORDINARY = (
    *("family", "friends", "child", "worker", "portrait", "crowd", "hand", "clothes"),
    *("animal", "pet", "wildlife", "plant", "garden", "landscape", "weather", "coast"),
    *("house", "room", "furniture", "town", "shop", "traffic", "vehicle", "monument"),
    *("meal", "drink", "fruit", "tool", "toy", "machine", "document", "artwork"),
    *("party", "holiday", "sport", "game", "music", "work", "travel", "evening"),
    *("walking", "resting", "talking", "cooking", "old", "small", "bright", "empty"),
)


class Meanings:
    def __init__(self, folder: Path):
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tower = runtime.load(folder / "text.onnx")

    def of_text(self, text: str) -> Array:
        ids = np.array([self._tokenizer.encode(text.lower()).ids], np.int64)
        return unit(self._tower.run(None, {"input": ids})[0][0])

    def of_phrase(self, phrase: str) -> Array:
        return unit(np.mean([self.of_text(prompt.format(phrase)) for prompt in PROMPTS], axis=0))

    def ordinary(self) -> Array:
        return np.mean([self.of_phrase(word) for word in ORDINARY], axis=0)

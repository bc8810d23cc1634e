"""What an analyser finds in a photo, and how that is stored.

Everything is said with labels of the form `kind:name`, which the ontology grounds words in:

    object:dog  face:face  stuff:sky  imagenet:n02007558   located: a score, and regions
    scene:beach  setting:indoors                           the whole photo: a score
    segment:any                                            a uniform area, whatever it shows
    measure:brightness  measure:red                        a quantity, not a probability
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import msgpack
import numpy as np
from isal import isal_zlib as zlib  # the same format, written four times as fast
from numpy.typing import NDArray

COLOURS = (
    *("black", "blue", "brown", "cyan", "green", "grey", "magenta"),
    *("orange", "pink", "purple", "red", "white", "yellow"),
)
TONES = "bright", "dark", "pale", "vivid"
TRAITS = (
    *COLOURS,
    *TONES,
    *("smooth", "textured", "stripy"),
    *("straight", "blob", "round", "elongated", "horizontal", "vertical"),
    *("dome", "bowl", "ridge", "valley"),
    "foreground",
)
MEASURES = ("brightness", "saturation", "texture", *COLOURS)
EXCLUSIVE = "imagenet", "scene"  # kinds of which a photo is one, so that their scores add up
SEGMENT = "segment:any"
MOST_COUNTED = 20  # things of one kind in a photo
FOOTPRINT_SIDE = 16
REGION_EMBEDDING_SIZE = 48

REGION = np.dtype(
    [
        ("probability", "<f2"),  # that this is a real, distinct instance of its label
        ("box", "<f2", 4),  # x0, y0, x1, y1, in fractions of the upright photo
        ("centre", "<f2", 2),  # a thing's box centre; the centroid of anything else
        ("area", "<f2"),  # the share of the photo: a thing's box, anything else's pixels
        ("colour", "u1", 3),  # the typical sRGB colour of its own pixels
        ("traits", "u1", len(TRAITS)),  # 255 times the probability that each word applies
        ("footprint", "<u2", FOOTPRINT_SIDE),  # its mask: bit x of row y
        ("embedding", "i1", REGION_EMBEDDING_SIZE),  # 127 times a unit vector
    ]
)

# Vectors are compared only within one space. A space gets a new name whenever its model or
# input size changes, so that old and new vectors are never ranked against each other.
SPACES = {
    "content": "content-2",
    "colour": "colour-1",
    "texture": "texture-1",
    "layout": "layout-1",
}


def kind_of(label: str) -> str:
    return label.partition(":")[0]


@dataclass(frozen=True)
class Findings:
    # The kinds of label that these findings settle, replacing what a rougher analyser said.
    covers: tuple[str, ...] = ()
    # The probability that the photo shows each label at all. Negligible ones are left out.
    scores: dict[str, float] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)  # one for each region
    regions: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, REGION))
    vectors: dict[str, NDArray[np.float16]] = field(default_factory=dict)  # by space
    text: str = ""

    def to_bytes(self) -> bytes:
        scores = np.array(list(self.scores.values()), "<f2").tobytes()
        vectors = {space: vector.astype("<f2").tobytes() for space, vector in self.vectors.items()}
        regions = self.regions.tobytes()
        fields = [self.covers, list(self.scores), scores, self.labels, regions, vectors, self.text]
        return zlib.compress(msgpack.packb(fields), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Findings:
        covers, scored, scores, labels, regions, vectors, text = msgpack.unpackb(
            zlib.decompress(data)
        )
        return cls(
            tuple(covers),
            dict(zip(scored, np.frombuffer(scores, "<f2").tolist(), strict=True)),
            labels,
            np.frombuffer(regions, REGION),
            {space: np.frombuffer(vector, "<f2") for space, vector in vectors.items()},
            text,
        )


def merge(roughest_first: Iterable[Findings]) -> Findings:
    """All that is known of one photo, each kind of label from the last findings to cover it."""
    parts = list(roughest_first)
    settled: set[str] = set()
    scores: dict[str, float] = {}
    labels: list[str] = []
    regions = []
    for part in reversed(parts):
        stale = tuple(f"{kind}:" for kind in settled.intersection(part.covers))
        scores |= {label: p for label, p in part.scores.items() if not label.startswith(stale)}
        kept = [i for i, label in enumerate(part.labels) if not label.startswith(stale)]
        labels += [part.labels[i] for i in kept]
        regions.append(part.regions.take(kept).tobytes())
        settled.update(part.covers)
    return Findings(
        tuple(sorted(settled)),
        scores,
        labels,
        np.frombuffer(b"".join(regions), REGION),
        {space: vector for part in parts for space, vector in part.vectors.items()},
        "\n".join(part.text for part in parts if part.text),
    )

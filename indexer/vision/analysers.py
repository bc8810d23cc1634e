"""The two passes over a photo: a quick glance, and later a study by several analysers.

Importing this loads no network and no vision library.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from indexer.vision import clip, heads, ocr, regions
from indexer.vision.evidence import Findings, merge
from indexer.vision.networks import runtime
from indexer.vision.networks.store import DETR, DINOV2, DINOV2_POSITIONS, MINILM, RESNET, Network

if TYPE_CHECKING:
    from PIL import Image

    from indexer.vision.view import View

# The long side, in pixels, past which a pass makes no use of a photo's detail.
GLANCE_SIDE = 256
STUDY_SIDE = 1024


class Analyser(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Differs whenever the findings may."""

    def prepare(self) -> None:
        """Download and convert its models, or raise ModelUnavailable."""

    def find(self, view: View) -> Findings: ...


@dataclass(frozen=True)
class BuiltIn:
    name: str
    edition: int  # raise it when a change to the code changes the findings
    finders: tuple[str, ...]  # functions of a view, in this package
    heads: tuple[str, ...]
    networks: tuple[Network, ...] = ()

    @cached_property
    def version(self) -> str:
        # Describing any region takes DINOv2, nearness and an embedding.
        parts = [heads.version(name) for name in ("surfaces", "embedding", *self.heads)]
        parts += [regions.VERSION, *(network.version for network in (DINOV2, *self.networks))]
        return f"{self.edition}-{hashlib.sha256(' '.join(parts).encode()).hexdigest()[:10]}"

    def prepare(self) -> None:
        # MiniLM is fetched now, so that a search by meaning needs no network later.
        for network in DINOV2, DINOV2_POSITIONS, MINILM, *self.networks:
            runtime.folder(network)

    def find(self, view: View) -> Findings:
        places = (finder.split(".") for finder in self.finders)
        return merge(
            getattr(import_module(f"{__package__}.{module}"), function)(view)
            for module, function in places
        )


_STUFF_HEADS = "stuff-presence", "stuff-areas"
GLANCE: Analyser = BuiltIn(
    "glance",
    1,
    ("scenes.find", "scenes.find_vectors", "stuff.find", "large_objects.find"),
    ("scenes", "settings", *_STUFF_HEADS, "objects", "context", "glance-presence", "glance-areas"),
)
STUDY: tuple[Analyser, ...] = (
    BuiltIn("scenery", 1, ("stuff.find", "stuff.find_segments"), _STUFF_HEADS),
    BuiltIn(
        "objects",
        1,
        ("objects.find",),
        ("objects", "context", "object-prototypes", "object-instances", "object-presence"),
        (DETR, RESNET),
    ),
    BuiltIn("classes", 1, ("fine_classes.find",), (), (RESNET,)),
    BuiltIn("faces", 1, ("faces.find",), ("faces", "face-instances")),
    *ocr.analysers(),
    *clip.analysers(),
)


def analyse(analysers: Iterable[Analyser], image: Image.Image) -> dict[str, Findings]:
    """Each analyser's findings in an upright RGB image. Any number of threads may call this."""
    from indexer.vision.view import View

    glance, study = View(image, studying=False), View(image, studying=True)
    return {each.name: each.find(glance if each is GLANCE else study) for each in analysers}

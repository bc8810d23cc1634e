"""The pixels and vectors of an example, be it a library photo or an upload."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cbir.search.answers import Region
from cbir.search.index import vectors
from cbir.search.index.columns import Floats
from cbir.search.index.snapshot import Index
from cbir.search.likeness import uploads
from cbir.search.likeness.tables import vector_of
from cbir.words.store import current_ontology
from indexer import catalogue
from indexer.models import SEARCHABLE, Photo
from indexer.vision.evidence import SPACES, Findings, merge
from ontology.errors import QueryError
from ontology.tree import Box

if TYPE_CHECKING:
    from PIL import Image

SAME_BOX = 0.006  # of the photo's side: a box this close to a region's own is that region


def photo_of(example: str) -> Photo | None:
    """The library photo that an example names, or None if it names an upload."""
    if not (example.isascii() and example.isdigit()):
        return None
    photos = Photo.objects.filter(state__in=SEARCHABLE).select_related("content")
    if photo := photos.filter(id=int(example[:30])).first():
        return photo
    raise QueryError(
        f"There is no searchable photo {example:.30}. "
        "It was removed or is not indexed yet; choose another example."
    )


def file_of(example: str, size: str = "small") -> Path:
    """A picture of the example that is quick to read. Its name changes whenever it does."""
    photo = photo_of(example)
    return thumbnail_of(photo, size) if photo else uploads.locate(example)


def thumbnail_of(photo: Photo, size: str = "small") -> Path:
    from indexer import thumbnails

    return thumbnails.thumbnail(photo, size)


def pixels(file: Path | bytes, side: int = uploads.SIDE) -> Image.Image:
    from indexer.decoding import decode

    return decode(file, side)


def as_sent(example: str) -> Image.Image:
    """With its transparency, where `pixels` would lay it on white."""
    from PIL import Image

    with Image.open(file_of(example)) as image:
        return image.copy()


def cropped(image: Image.Image, box: Box | None) -> Image.Image:
    if box is None:
        return image
    size = np.array(image.size)
    x0, y0 = np.minimum(np.floor(box[:2] * size), size - 1).tolist()
    x1, y1 = np.ceil(box[2:] * size).tolist()
    return image.crop((x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)))


def vector(example: str, aspect: str, index: Index) -> Floats:
    """The whole example's vector of content, colour, texture or layout."""
    found = vector_of(index, SPACES[aspect], int(example)) if example.isdigit() else None
    if found is None:  # an upload, or a photo that the present model has yet to see
        return _file_vectors(file_of(example))[SPACES[aspect]].astype(np.float32)
    return found


def vectors_of(image: Image.Image) -> dict[str, NDArray[np.float16]]:
    from indexer.decoding import shrunk
    from indexer.vision import scenes
    from indexer.vision.analysers import GLANCE_SIDE
    from indexer.vision.view import View

    return scenes.find_vectors(View(shrunk(image, GLANCE_SIDE), studying=False)).vectors


def content_of(image: Image.Image) -> Floats:
    return vectors_of(image)[SPACES["content"]].astype(np.float32)


def region_vector(example: str, box: Box) -> Floats:
    """The vector of the example's own region with this box, or else of whatever is in the box."""
    known = _findings(example).regions
    own = known[(abs(known["box"] - np.array(box)) <= SAME_BOX).all(axis=1)]
    if len(own):
        return np.asarray(vectors.described(own)[own["probability"].argmax()])
    return outline_vector(file_of(example), box)


@lru_cache(maxsize=256)
def crop_vector(file: Path, box: Box) -> Floats:
    return content_of(cropped(pixels(file), box))


@lru_cache(maxsize=256)
def outline_vector(file: Path, box: Box) -> Floats:
    return outlined(pixels(file), box)


def outlined(image: Image.Image, box: Box) -> Floats:
    """The region vector of what a box was drawn around. Its corners are mostly background."""
    from indexer.vision.view import View

    view = View(image, studying=True)
    height, width, _ = view.pixels.shape
    y, x = (np.mgrid[:height, :width] + 0.5) / np.array([height, width])[:, None, None]
    x0, y0, x1, y1 = box
    reach = np.hypot((2 * x - x0 - x1) / max(x1 - x0, 1e-3), (2 * y - y0 - y1) / max(y1 - y0, 1e-3))
    region = view.describe([reach <= max(1, reach.min())], np.ones(1), np.array([box]))
    return np.asarray(vectors.described(region)[0])


def regions(example: str) -> list[Region]:
    """The regions that are worth offering to click on, largest first."""
    found, ontology = _findings(example), current_ontology()
    chances, areas, boxes = (found.regions[name] for name in ("probability", "area", "box"))
    worthy = np.flatnonzero((chances >= vectors.LEAST_PROBABILITY) & (areas >= vectors.LEAST_AREA))
    offered = []
    for i in sorted(worthy, key=lambda i: -areas[i]):
        concept = ontology.concept_for(found.labels[i])
        name = concept.name if concept else "region"
        offered.append(Region(name, float(chances[i]), tuple(boxes[i].tolist())))
    return offered


def _findings(example: str) -> Findings:
    """What is known of an example's regions. An upload is analysed when first asked."""
    if photo := photo_of(example):
        return merge(record.findings for record in catalogue.records([photo.id]))
    return _file_findings(uploads.locate(example))


@lru_cache(maxsize=256)
def _file_vectors(file: Path) -> dict[str, NDArray[np.float16]]:
    return vectors_of(pixels(file))


@lru_cache(maxsize=64)
def _file_findings(file: Path) -> Findings:
    from indexer.vision.analysers import GLANCE, STUDY, analyse

    chosen = [GLANCE, *(each for each in STUDY if each.name in ("scenery", "objects"))]
    return merge(analyse(chosen, pixels(file)).values())

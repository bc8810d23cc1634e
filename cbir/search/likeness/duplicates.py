"""Groups of copies. Vectors name the suspects, and their thumbnails are then compared.

A large library takes minutes to survey, so the work is done in short steps, as pages are read.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cached
from django.db.models import Count, prefetch_related_objects

from cbir.search import publisher
from cbir.search.index import manifest
from cbir.search.index.snapshot import Index
from cbir.search.likeness import examples
from cbir.search.likeness.neighbours import NO_PAIRS, Pairs, suspects
from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.models import SEARCHABLE, File, Photo

SECONDS_A_PAGE = 2.0
SECONDS_AHEAD = 0.3  # spent past a full page, which in a small library completes the count
IDLE = 10  # a long survey is repeated only after lying unread for this many times its length


@dataclass(frozen=True)
class Group:
    photos: list[Photo]  # the largest picture first; one alone has several identical files

    @property
    def kind(self) -> str:
        return "exact" if len({photo.content_id for photo in self.photos}) == 1 else "near"

    @property
    def files(self) -> list[File]:
        """Without a RAW file that lies beside its JPEG, which is no copy of it."""
        each = (sorted(photo.files.all(), key=lambda f: (f.spare, f.id)) for photo in self.photos)
        return [file for files in each for file in files if not file.paired]


@dataclass(frozen=True)
class Page:
    groups: list[Group]
    count: int
    approximate: bool  # the count is of the groups found so far
    after: int | None  # where the next page starts


def groups(exact: bool = False) -> Iterator[Group]:
    """Every group; if `exact`, only of photos with the very same pixels."""
    for found in _search(publisher.current(), exact):
        yield from _described(found)


def page(after: int = 0, limit: int = 50) -> Page:
    """Up to `limit` groups. A page may be short or empty, and yet not the last."""
    index, library = publisher.current(), manifest.location()
    with _surveying:
        # It is put back only if all goes well: a survey that broke off must not pass for finished.
        survey = _surveys.pop(library, None)
        if survey is None or (not after and survey.is_stale(index)):
            survey = _Survey(index)
        survey.advance(after + limit)
        _surveys[library] = survey
        found, count, finished = survey.found[after:][:limit], len(survey.found), survey.finished
    end = after + len(found)
    return Page(_described(found), count, not finished, None if finished and end >= count else end)


class _Survey:
    def __init__(self, index: Index) -> None:
        self.found: list[list[int]] = []
        self.finished = False
        self._live, self._steps = index.live, _search(index, exact=False)
        self._spent = self._last_read = 0.0

    def advance(self, wanted: int) -> None:
        started = time.monotonic()
        for found in self._steps:
            self.found += found
            allowed = SECONDS_A_PAGE if len(self.found) < wanted else SECONDS_AHEAD
            if time.monotonic() > started + allowed:
                break
        else:
            self.finished = True
        self._last_read = time.monotonic()
        self._spent += self._last_read - started

    def is_stale(self, index: Index) -> bool:
        unread = time.monotonic() - self._last_read > IDLE * self._spent
        return index.live is not self._live and (self._spent < SECONDS_A_PAGE or unread)


_surveying = threading.Lock()
_surveys: LRUCache[Path, _Survey] = LRUCache(1)


def _search(index: Index, exact: bool) -> Iterator[list[list[int]]]:
    """After each short step, the groups of photo ids that it completed."""
    repeated = set(File.objects.filter(spare=True, paired=False).values_list("photo", flat=True))
    pairs = [NO_PAIRS, *(np.array([pair]) for pair in _identical(repeated))]
    for batch in () if exact else suspects(index):
        pairs.append(batch)
        yield []
    for cluster in _clusters(np.concatenate(pairs)):
        copies = yield from _confirmed(cluster.tolist())
        yield [group for group in copies if len(group) > 1 or group[0] in repeated]


def _identical(repeated: set[int]) -> Iterator[tuple[int, int]]:
    """Photos whose files differ only in metadata; and with itself, each that has several files."""
    yield from zip(repeated, repeated, strict=True)
    shared = Photo.with_gone.values("content").annotate(n=Count("content")).filter(n__gt=1)
    firsts: dict[int, int] = {}
    sharing = Photo.objects.filter(content__in=shared.values("content"))
    for photo, content in sharing.values_list("id", "content"):
        yield firsts.setdefault(content, photo), photo


def _clusters(pairs: Pairs) -> Iterator[Pairs]:
    """Each pair once, among all that it is connected with."""
    from scipy.sparse import coo_array, csgraph

    ids, nodes = np.unique(np.sort(pairs), return_inverse=True)
    graph = coo_array((np.ones(len(pairs), bool), nodes.T), shape=(len(ids), len(ids)))
    graph.sum_duplicates()
    count, labels = csgraph.connected_components(graph, directed=False)
    order = np.argsort(labels[graph.row], kind="stable")
    starts = labels[graph.row[order]].searchsorted(np.arange(count + 1))
    for start, end in pairwise(starts):
        yield ids[np.column_stack([graph.row[order[start:end]], graph.col[order[start:end]]])]


def _confirmed(pairs: list[list[int]]) -> Generator[list[list[int]], None, list[list[int]]]:
    """Pauses after each comparison, and returns the photos in groups of copies."""
    from scipy.cluster.hierarchy import DisjointSet

    joined = DisjointSet()
    for chunk in chunks(pairs):
        photos = _photos({photo for pair in chunk for photo in pair})
        for photo in photos:
            joined.add(photo)
        for first, second in chunk:
            if first in photos and second in photos and not joined.connected(first, second):
                if _are_copies(photos[first], photos[second]):
                    joined.merge(first, second)
                yield []
    return [sorted(group) for group in joined.subsets()]


def _described(found: list[list[int]]) -> list[Group]:
    """As the catalogue has them now, since copies may have been deleted after the survey."""
    photos = _photos({photo for group in found for photo in group})
    prefetch_related_objects(list(photos.values()), "files__folder")
    kept = ([photos[id] for id in group if id in photos] for group in found)
    described = (Group(sorted(each, key=_largest_first)) for each in kept)
    return [group for group in described if len(group.files) > 1]


def _photos(ids: set[int]) -> dict[int, Photo]:
    photos = Photo.objects.select_related("content").in_bulk(ids)
    return {id: photo for id, photo in photos.items() if photo.state in SEARCHABLE}


def _largest_first(photo: Photo) -> tuple[int, int]:
    return -photo.width * photo.height, photo.id


def _are_copies(first: Photo, second: Photo) -> bool:
    if first.content_id == second.content_id:
        return True
    try:
        return _same_exposure(examples.thumbnail_of(first), examples.thumbnail_of(second))
    except IndexerError:  # what cannot be seen is not called a copy
        return False


@cached(LRUCache(100_000))
def _same_exposure(*files: Path) -> bool:
    from cbir.search.likeness import copies

    return copies.same_exposure(*(np.asarray(examples.pixels(file)) for file in files))

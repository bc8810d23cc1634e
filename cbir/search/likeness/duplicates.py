"""Groups of copies. Vectors name the suspects; their thumbnails are compared as pages are read."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from cbir.search import publisher
from cbir.search.index import manifest
from cbir.search.index.snapshot import Index
from cbir.search.likeness.neighbours import suspects
from cbir.search.likeness.scanning import EXACT_UP_TO
from indexer import thumbnails
from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.models import File, Photo

PAIRS_A_PAGE = 200
# A large library is surveyed again no sooner than this, however many photos have come since.
STALE_SECONDS = 600


@dataclass(frozen=True)
class Group:
    photos: list[Photo]  # the largest picture first; one alone has several identical files

    @property
    def kind(self) -> str:
        return "exact" if len({photo.content_id for photo in self.photos}) == 1 else "near"


@dataclass(frozen=True)
class Page:
    groups: list[Group]
    count: int  # of all groups
    approximate: bool  # some of those counted are only suspected so far
    after: int | None  # where the next page starts


def page(after: int = 0, limit: int = 50) -> Page:
    """About `limit` groups; fewer, and yet not the last, if many suspects proved innocent."""
    with _surveying:
        return _survey().page(after, limit)


def groups() -> Iterator[Group]:
    after: int | None = 0
    while after is not None:
        found = page(after)
        yield from found.groups
        after = found.after


class _Survey:
    """Clusters of suspects, each known by its lowest photo id."""

    def __init__(self, index: Index) -> None:
        from scipy.sparse import coo_array, csgraph

        self.live, self.made = index.live, time.monotonic()
        spares = File.objects.filter(spare=True, paired=False).values_list("photo", flat=True)
        self.repeated = set(index.fact("id")[index.rows_of(set(spares))].tolist())
        alone = np.array(list(self.repeated), np.int64).repeat(2).reshape(-1, 2)
        pairs = np.concatenate([suspects(index), alone])
        ids, nodes = np.unique(pairs, return_inverse=True)
        graph = coo_array((np.ones(len(pairs), bool), nodes.T), shape=(len(ids), len(ids)))
        _, labels = csgraph.connected_components(graph, directed=False)
        lowest = ids[np.unique(labels, return_index=True)[1]][labels[nodes[:, 0]]]
        order = np.argsort(lowest, kind="stable")
        self.pairs, self.owners = pairs[order], lowest[order]
        self.clusters: NDArray[np.int64] = np.unique(lowest)
        self.confirmed: dict[int, list[list[int]]] = {}

    def page(self, after: int, limit: int) -> Page:
        found: list[list[int]] = []
        last, allowance = after, PAIRS_A_PAGE
        # What is left of the allowance goes on later clusters, to make the count exact.
        for cluster in map(int, self.clusters[self.clusters > after]):
            if cluster not in self.confirmed:
                if allowance <= 0:
                    break
                pairs = self.pairs[slice(*self.owners.searchsorted([cluster, cluster + 1]))]
                self.confirmed[cluster] = self._confirm(pairs.tolist())
                allowance -= len(pairs)
            if len(found) < limit:
                found, last = found + self.confirmed[cluster], cluster
        photos = _photos({photo for group in found for photo in group})
        kept = ([photos[id] for id in group if id in photos] for group in found)
        unchecked = len(self.clusters) - len(self.confirmed)
        later = map(int, self.clusters[self.clusters > last])
        return Page(
            [Group(sorted(each, key=_largest_first)) for each in kept if self._is_group(each)],
            count=unchecked + sum(map(len, self.confirmed.values())),
            approximate=unchecked > 0,
            after=last if any(self.confirmed.get(cluster, True) for cluster in later) else None,
        )

    def _confirm(self, pairs: list[list[int]]) -> list[list[int]]:
        from scipy.cluster.hierarchy import DisjointSet

        photos = _photos({photo for pair in pairs for photo in pair})
        joined = DisjointSet(sorted(photos))
        for first, second in pairs:
            apart = first in photos and second in photos and not joined.connected(first, second)
            if apart and _are_copies(photos[first], photos[second]):
                joined.merge(first, second)
        members = defaultdict(list)
        for photo in joined:
            members[joined[photo]].append(photos[photo])
        return [[photo.id for photo in each] for each in members.values() if self._is_group(each)]

    def _is_group(self, photos: list[Photo]) -> bool:
        return len(photos) > 1 or any(photo.id in self.repeated for photo in photos)


_surveying = threading.Lock()
_surveys: LRUCache[Path, _Survey] = LRUCache(1)


def _survey() -> _Survey:
    index, library = publisher.current(), manifest.location()
    if last := _surveys.get(library):
        recent = index.size > EXACT_UP_TO and time.monotonic() < last.made + STALE_SECONDS
        if recent or last.live is index.live:
            return last
    _surveys[library] = _Survey(index)
    return _surveys[library]


def _photos(ids: set[int]) -> dict[int, Photo]:
    photos = Photo.objects.select_related("content")
    return {photo.id: photo for chunk in chunks(ids) for photo in photos.filter(id__in=chunk)}


def _largest_first(photo: Photo) -> tuple[int, int]:
    return -photo.width * photo.height, photo.id


def _are_copies(first: Photo, second: Photo) -> bool:
    if first.content_id == second.content_id:
        return True
    try:
        return _same_exposure(thumbnails.thumbnail(first), thumbnails.thumbnail(second))
    except IndexerError:  # what cannot be seen is not called a copy
        return False


@cached(LRUCache(100_000))
def _same_exposure(*files: Path) -> bool:
    from cbir.search.likeness import copies, examples

    return copies.same_exposure(*(np.asarray(examples.pixels(file)) for file in files))

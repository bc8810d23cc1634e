"""The photos that a command's arguments name."""

from __future__ import annotations

from pathlib import Path

from django.db.models import Q, QuerySet
from django.db.models.functions import Left
from django.db.models.lookups import Exact

from indexer import folders, paths
from indexer.errors import IndexerError
from indexer.models import File, Photo, State


def photos(path: str | None, photo_id: int | None, *, failed: bool) -> QuerySet[Photo]:
    chosen = Photo.objects.filter(state=State.FAILED) if failed else Photo.objects.all()
    if photo_id is not None:
        if not Photo.objects.filter(id=photo_id).exists():
            raise IndexerError(f"There is no photo {photo_id}. `cbir search --json` shows ids.")
        chosen = chosen.filter(id=photo_id)
    if path is not None:
        files = _under(folders.resolved(path))
        if not files.exists():
            raise IndexerError(f"No indexed photo is at {path!r}. Add it with `cbir index`.")
        chosen = chosen.filter(id__in=files.values("photo"))
    return chosen


def _under(path: Path) -> QuerySet[File]:
    matches = Q(pk__in=[])
    for folder in folders.listed():
        if folder.root.is_relative_to(path):
            matches |= Q(folder=folder)
        elif path.is_relative_to(folder.root):
            inner = paths.stored(path.relative_to(folder.root).as_posix())
            directory, slash, name = inner.rpartition("/")
            # Not `startswith`, which ignores case on SQLite.
            below = Q(Exact(Left("directory", len(inner) + 1), f"{inner}/"))
            matches |= Q(folder=folder) & (below | Q(directory=directory + slash, name=name))
    return File.objects.filter(matches)

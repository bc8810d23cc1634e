"""Putting work in the queue: reindexing, retrying, pausing, and what an upgrade leaves to do."""

from __future__ import annotations

import operator
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce

from django.db import OperationalError
from django.db.models import Exists, OuterRef, Q, QuerySet

from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.formats import FORBIDDEN
from indexer.models import (
    SEARCHABLE,
    Evidence,
    File,
    Folder,
    Job,
    Library,
    Photo,
    Stage,
    State,
    locked,
)


def analyser_versions() -> dict[str, str]:
    """By name, the glance first."""
    from indexer.vision.analysers import GLANCE, STUDY

    return {analyser.name: analyser.version for analyser in (GLANCE, *STUDY)}


def stage_of(analyser: str) -> Stage:
    return Stage.GLANCE if analyser == "glance" else Stage.STUDY


def enqueue(
    photo_ids: Iterable[int], stage: Stage = Stage.GLANCE, redo: Sequence[str] = ()
) -> None:
    """Call it under `locked()`. A job that is running loses its lease, and so is done again."""
    for chunk in chunks(set(photo_ids)):
        queued = Job.objects.in_bulk(chunk)
        jobs = []
        for photo, offline in Photo.objects.filter(id__in=chunk).values_list("id", "offline"):
            job = Job(photo_id=photo, stage=stage, redo=" ".join(redo), offline=offline)
            if earlier := queued.get(photo):
                job.stage = min(stage, earlier.stage)
                job.redo = " ".join(sorted({*redo, *earlier.redo.split()}))
            jobs.append(job)
        Job.objects.bulk_create(
            jobs,
            update_conflicts=True,
            unique_fields=["photo"],
            update_fields=["stage", "redo", "lease", "attempts"],
        )


def prioritise(photo_ids: Iterable[int]) -> None:
    """Put these photos at the head of the queue. It writes nothing unless some are waiting."""
    waiting = Job.objects.filter(photo__in=list(photo_ids)[:500])
    if waiting.exists():
        # Searches call this, and must go on working when the disk is full.
        with suppress(OperationalError), locked():
            waiting.update(rank=-int(time.time()))


def reindex(
    folder: Folder | None = None, photo: Photo | None = None, analyser: str | None = None
) -> int:
    """Analyse photos again, all by default, and count them. Old evidence serves meanwhile."""
    photos = Photo.objects.all()
    if folder:
        photos = photos.filter(Exists(File.objects.filter(photo=OuterRef("pk"), folder=folder)))
    if photo:
        photos = photos.filter(id=photo.id)
    return redo(photos, analyser)


def redo(photos: QuerySet[Photo], analyser: str | None = None) -> int:
    names = list(analyser_versions())
    if analyser and analyser not in names:
        raise IndexerError(f"There is no analyser {analyser!r}. Choose from: {', '.join(names)}.")
    if analyser:
        return _enqueue_all(photos.filter(state__in=SEARCHABLE), stage_of(analyser), [analyser])
    return _enqueue_all(photos, Stage.GLANCE, names)


def retry(photo_ids: Iterable[int] | None = None) -> int:
    """Give failed photos, all by default, another try, and count them."""
    photos = Photo.objects.filter(state=State.FAILED)
    if photo_ids is not None:
        photos = photos.filter(id__in=list(photo_ids))
    return _enqueue_all(photos, Stage.GLANCE)


def pause() -> None:
    """Indexers finish the batch in hand, then wait."""
    Library.set(paused=True)


def resume() -> None:
    Library.set(paused=False)


def queue_overdue() -> None:
    """Queue what no scan would notice: files that may have become readable, and upgrades."""
    _enqueue_all(Photo.objects.filter(state=State.FAILED, error=FORBIDDEN), Stage.GLANCE)
    versions, known = analyser_versions(), Library.get().versions
    changed = [name for name, version in versions.items() if known.get(name) != version]
    photos = Photo.objects.filter(state__in=SEARCHABLE)
    for stage in Stage:
        if lacks := [_lacks(name, versions[name]) for name in changed if stage_of(name) == stage]:
            outdated = reduce(operator.or_, lacks)
            _enqueue_all(photos.filter(outdated), stage)
            photos = photos.exclude(outdated)  # a glance passes its job on to the study
    Library.set(versions=versions)


def _lacks(analyser: str, version: str) -> Q:
    current = Evidence.objects.filter(
        content=OuterRef("content"), analyser=analyser, version=version
    )
    return ~Q(Exists(current))


def _enqueue_all(photos: QuerySet[Photo], stage: Stage, redo: Sequence[str] = ()) -> int:
    count = 0
    for chunk in chunks(sorted(photos.values_list("id", flat=True))):
        with locked():
            failed = Photo.objects.filter(id__in=chunk, state=State.FAILED)
            failed.update(state=State.PENDING, error="")
            enqueue(chunk, stage, redo)
        count += len(chunk)
    return count

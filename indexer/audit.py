"""Checking the catalogue, the evidence, the thumbnails and the uploads, and mending what can be."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from django.db import DatabaseError, connection
from django.db.models import Count, Q

from indexer import filing, housekeeping, jobs, tables, thumbnails, uploads
from indexer.catalogue import note_changes
from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.models import SEARCHABLE, Content, Evidence, File, Photo, State, locked
from indexer.storage import damaged_database, discard
from indexer.vision.evidence import Findings

SETTLED_SECONDS = 3600  # a younger file may belong to a batch that is still running


def check_database() -> None:
    if connection.vendor != "sqlite":
        return
    try:
        with connection.cursor() as cursor:
            verdict = cursor.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise IndexerError(damaged_database(verdict))


def repair() -> Iterator[str]:
    """Says what it mended."""
    repairs: list[tuple[str, Callable[[], int]]] = [
        ("Photos whose list of files was mended", _mend_files),
        ("Uploads whose paths were corrected", uploads.relocate),
        ("Photos with damaged or missing evidence, queued again", _requeue_damaged),
        ("Unfinished photos that were not in the queue, queued again", _requeue_stranded),
        ("Evidence of no photo, deleted", _drop_unused),
        ("Damaged or unused thumbnails, deleted", _sweep_thumbnails),
    ]
    for text, mend in repairs:
        if count := mend():
            yield f"{text}: {count:,}."


def losses() -> Iterator[str]:
    """What only a backup can bring back."""
    for file in File.objects.filter(folder__path="").select_related("folder", "photo").iterator():
        if not file.location.is_file() or file.location.stat().st_size != file.size:
            yield (
                f"The upload {file.photo.external_id!r} is missing or damaged. "
                "Upload it again, or restore a backup."
            )


def _mend_files() -> int:
    mains = Count("files", filter=Q(files__spare=False))
    wrong = list(Photo.objects.annotate(mains=mains).exclude(mains=1).values_list("id", flat=True))
    for chunk in chunks(wrong):
        with locked():
            File.objects.filter(photo__in=chunk).update(spare=True)
            filing.settle(chunk)
    return len(wrong)


def _requeue_damaged() -> int:
    damaged = {
        content
        for page in tables.pages(Evidence, "content_id", "findings")
        for _, content, data in page
        if not _decodes(data)
    }
    unglanced = Content.objects.exclude(evidence__analyser="glance")
    damaged.update(unglanced.filter(photos__state__in=SEARCHABLE).values_list("id", flat=True))
    count = 0
    for chunk in chunks(damaged):
        with locked():
            Evidence.objects.filter(content__in=chunk).delete()
            photos = Photo.objects.filter(content__in=chunk, state__in=SEARCHABLE)
            ids = list(photos.values_list("id", flat=True))
            photos.update(state=State.PENDING)
            jobs.enqueue(ids)
            note_changes(ids)
        count += len(ids)
    return count


def _decodes(data: bytes) -> bool:
    try:
        findings = Findings.from_bytes(data)
    except Exception:
        return False
    return len(findings.labels) == len(findings.regions)


def _requeue_stranded() -> int:
    stranded = Photo.objects.filter(state__in=[State.PENDING, State.GLANCED], job=None)
    ids = list(stranded.values_list("id", flat=True))
    for chunk in chunks(ids):
        with locked():
            jobs.enqueue(chunk)
    return len(ids)


def _drop_unused() -> int:
    unused = list(Content.objects.filter(photos=None).values_list("id", flat=True))
    for chunk in chunks(unused):
        with locked():
            housekeeping.drop_unused(chunk)
    return len(unused)


def _sweep_thumbnails() -> int:
    count = 0
    for size in thumbnails.SIZES:
        for paths in chunks(thumbnails.folder(size).glob("*/*")):
            contents = Content.objects.filter(digest__in=[path.stem for path in paths])
            used = {f"{digest}.jpg" for digest in contents.values_list("digest", flat=True)}
            for path in paths:
                if _worthless(path, used=path.name in used):
                    discard(path)
                    count += 1
    return count


def _worthless(thumbnail: Path, *, used: bool) -> bool:
    try:
        with thumbnail.open("rb") as file:
            status = os.fstat(file.fileno())
            file.seek(max(0, status.st_size - 2))
            whole = file.read() == b"\xff\xd9"
    except FileNotFoundError:
        return False
    return not whole if used else time.time() - status.st_mtime > SETTLED_SECONDS

"""The first half of a job: open the photo's file, and decode it only if an analyser needs it."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connections
from PIL import Image

from indexer import paths, sql, thumbnails
from indexer.decoding import opened, shrunk
from indexer.errors import IndexerError, PhotoOffline, UnreadablePhoto
from indexer.jobs import analyser_versions, stage_of
from indexer.models import File, Job, Photo, Stage
from indexer.storage import storage_errors
from indexer.vision import analysers
from indexer.vision.evidence import Findings

MAX_SIDECARS = 8
# Asked of every photo, and the ORM would take a twentieth of a glance's time to write them.
EXTERNAL_IDS = "SELECT external_id FROM indexer_photo WHERE digest = %s"
VERSIONS = """SELECT analyser, version FROM indexer_evidence
    WHERE content_id = (SELECT id FROM indexer_content WHERE digest = %s)"""


@dataclass
class Work:
    """One job, and what becomes of it."""

    photo: Photo
    stage: Stage
    redo: set[str]
    file: File
    sidecars: list[Path]

    error: IndexerError | None = None
    edited: bool = False  # since its glance, which has to be done again first
    needs_room: bool = False  # more memory than a worker may take while it shares the machine
    digest: str = ""
    is_copy: bool = False  # of a photo that has been read already
    content: str = ""  # its digest
    facts: dict[str, Any] = field(default_factory=dict)  # fields of Photo
    wanted: tuple[str, ...] = ()  # the analysers to run
    found: dict[str, Findings] = field(default_factory=dict)  # by analyser


def leased(lease_id: int) -> list[Work]:
    jobs = list(Job.objects.filter(lease=lease_id).select_related("photo__content").order_by("pk"))
    files = File.objects.filter(photo__in=[job.pk for job in jobs]).select_related("folder")
    mains = {file.photo_id: file for file in files.filter(spare=False)}
    sidecars = defaultdict(list)
    for file in files.exclude(sidecar="").order_by("spare", "id"):
        sidecars[file.photo_id].append(file.location.with_name(paths.on_disk(file.sidecar)))
    return [
        Work(job.photo, Stage(job.stage), set(job.redo.split()), mains[job.pk], sidecars[job.pk])
        for job in jobs
        if job.pk in mains
    ]


class Reader:
    """Reads one batch's photos, on as many threads as call it."""

    def __init__(self, cores: int, *, keep_thumbnails: bool) -> None:
        self._cores = threading.Semaphore(cores)
        self._sharing = cores < settings.THREADS
        self._keep_thumbnails = keep_thumbnails
        self._clerk = ThreadPoolExecutor(1)  # so that all threads share one database connection
        self._begun: dict[tuple[str, ...], Work] = {}

    def close(self) -> None:
        self._clerk.submit(connections.close_all)
        self._clerk.shutdown()

    @contextmanager
    def read(self, work: Work) -> Iterator[Image.Image | None]:
        """Fills in the work, and gives the pixels if there is any analysis to do.

        Once the file is hashed, a core is held to the end: each change of hands leaves one idle.
        """
        with ExitStack() as turn:
            prepare = self._for_glance if work.stage == Stage.GLANCE else self._for_study
            try:
                image = prepare(work, partial(turn.enter_context, self._cores))
            except (UnreadablePhoto, PhotoOffline) as error:
                work.error, image = error, None
            yield image

    def _for_glance(self, work: Work, take_core: Callable[[], object]) -> Image.Image | None:
        with opened(work.file.location) as picture:
            if self._sharing and picture.is_vast:
                work.needs_room = True
                return None
            work.digest = picture.digest
            if work.digest != work.photo.digest and work.photo.external_id is None:
                work.is_copy = (None,) in self._ask(EXTERNAL_IDS, work.digest)
                if work.is_copy:
                    return None
            take_core()
            work.content = picture.content_digest
            width, height = picture.size
            described = picture.metadata(work.sidecars[:MAX_SIDECARS])
            work.facts = {"width": width, "height": height, **described}
            if not self._needs_pixels(work):
                return None
            image = picture.render(max(thumbnails.SIZES["small"], analysers.GLANCE_SIDE))
        if self._keep_thumbnails:
            thumbnails.save(work.content, "small", image)
        return shrunk(image, analysers.GLANCE_SIDE)

    def _for_study(self, work: Work, take_core: Callable[[], object]) -> Image.Image | None:
        assert work.photo.content  # only a glance passes a job on to the study
        work.content = work.photo.content.digest
        if not self._needs_pixels(work):
            return None
        with opened(work.file.location) as picture:
            work.edited = picture.digest != work.photo.digest
            take_core()
            return None if work.edited else picture.render(analysers.STUDY_SIDE)

    def _needs_pixels(self, work: Work) -> bool:
        """Not if its evidence is current, or another in the batch is having the same made."""
        stored = dict(self._ask(VERSIONS, work.content))
        work.wanted = tuple(
            name
            for name, version in analyser_versions().items()
            if stage_of(name) == work.stage and (name in work.redo or stored.get(name) != version)
        )
        first = self._begun.setdefault((work.content, *work.wanted), work)
        return bool(work.wanted) and first is work

    def _ask(self, query: str, digest: str) -> list[Any]:
        with storage_errors():  # or `opened` would blame the file for the database's trouble
            return self._clerk.submit(sql.rows, query, digest).result()

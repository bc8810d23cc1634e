"""The first half of a job: open the photo's file, and decode it only if an analyser needs it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from indexer import paths, thumbnails
from indexer.decoding import Picture, opened, shrunk
from indexer.errors import IndexerError
from indexer.jobs import analyser_versions, stage_of
from indexer.models import Evidence, File, Job, Photo, Stage
from indexer.vision import analysers
from indexer.vision.evidence import Findings

MAX_SIDECARS = 8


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
    digest: str = ""
    is_copy: bool = False  # of a photo that has been read already
    content: str = ""  # its digest
    facts: dict[str, Any] = field(default_factory=dict)  # fields of Photo
    wanted: tuple[str, ...] = ()  # the analysers to run
    image: Image.Image | None = None
    glance: Findings | None = None  # as stored, for the study to build on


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


def read(work: Work, *, keep_thumbnail: bool) -> Work:
    try:
        if work.stage == Stage.GLANCE:
            with opened(work.file.location) as picture:
                _for_glance(work, picture)
        else:
            _for_study(work)
    except IndexerError as error:
        work.error, work.wanted = error, ()
    if work.image and work.stage == Stage.GLANCE:
        if keep_thumbnail:
            thumbnails.save(work.content, "small", work.image)
        work.image = shrunk(work.image, analysers.GLANCE_SIDE)
    return work


def _for_glance(work: Work, picture: Picture) -> None:
    work.digest = picture.digest
    if work.digest != work.photo.digest and work.photo.external_id is None:
        work.is_copy = Photo.with_gone.filter(digest=work.digest, external_id=None).exists()
        if work.is_copy:
            return
    work.content = picture.content_digest
    width, height = picture.size
    work.facts = {
        "width": width,
        "height": height,
        **picture.metadata(work.sidecars[:MAX_SIDECARS]),
    }
    work.wanted = _wanted(work)
    if work.wanted:
        work.image = picture.render(max(thumbnails.SIZES["small"], analysers.GLANCE_SIDE))


def _for_study(work: Work) -> None:
    glance = Evidence.objects.filter(content=work.photo.content_id, analyser="glance").first()
    if not (work.photo.content and glance):
        work.edited = True
        return
    work.content = work.photo.content.digest
    if wanted := _wanted(work):
        with opened(work.file.location) as picture:
            work.edited = picture.digest != work.photo.digest
            if not work.edited:
                work.image = picture.render(analysers.STUDY_SIDE)
                work.wanted, work.glance = wanted, Findings.from_bytes(bytes(glance.findings))


def _wanted(work: Work) -> tuple[str, ...]:
    evidence = Evidence.objects.filter(content__digest=work.content)
    stored = dict(evidence.values_list("analyser", "version"))
    return tuple(
        name
        for name, version in analyser_versions().items()
        if stage_of(name) == work.stage and (name in work.redo or stored.get(name) != version)
    )

"""How far indexing has come, and how long is left."""

from __future__ import annotations

from typing import TypedDict

from django.db.models import Count
from django.db.models.functions import Now

from indexer import catalogue
from indexer.models import Job, Lease, Library, Stage
from indexer.storage import full_disk

STUDY_IN_GLANCES = 15  # roughly; used until a study has been timed


class Backlog(TypedDict):
    paused: bool
    working: bool  # an indexer holds a batch
    preparing: bool  # and is downloading or converting models
    problem: str
    to_glance: int  # photos, not files
    to_study: int
    seconds_left: int | None  # None until there is a pace to go by


def backlog() -> Backlog:
    library = Library.get()
    waiting = dict(Job.objects.filter(offline=False).values_list("stage").annotate(Count("pk")))
    to_glance = waiting.get(Stage.GLANCE, 0)
    to_study = to_glance + waiting.get(Stage.STUDY, 0)
    held = list(Lease.objects.filter(expires__gt=Now()))
    # A crew holds several leases, but its pace is that of the whole.
    workers = {(lease.machine, lease.pid) for lease in held}
    seconds = _seconds(library.pace, to_glance, to_study)
    return Backlog(
        paused=library.paused,
        working=bool(workers),
        preparing=any(lease.preparing for lease in held),
        problem=full_disk() or library.problem,
        to_glance=to_glance,
        to_study=to_study,
        seconds_left=None if seconds is None else round(seconds / max(1, len(workers))),
    )


def progress() -> dict[str, object]:
    """The counts of files, and the backlog."""
    return {**catalogue.status(), **backlog()}


def record_pace(library: Library, stage: Stage, seconds_a_photo: float) -> None:
    earlier = library.pace.get(stage.name, seconds_a_photo)
    library.pace[stage.name] = 0.8 * earlier + 0.2 * seconds_a_photo
    library.save(update_fields=["pace"])


def _seconds(pace: dict[str, float], to_glance: int, to_study: int) -> float | None:
    if not to_study:
        return 0
    if not pace:
        return None
    glance = pace.get(Stage.GLANCE.name, 0)
    return to_glance * glance + to_study * pace.get(Stage.STUDY.name, glance * STUDY_IN_GLANCES)

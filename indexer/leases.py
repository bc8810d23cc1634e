"""Taking work from the queue, and giving it back when a worker stops or crashes."""

from __future__ import annotations

import math
import os
import socket
from datetime import timedelta
from functools import cache
from pathlib import Path

import psutil
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from indexer import filing
from indexer.models import File, Job, Lease, Library, Stage, locked

PHOTOS_A_THREAD = {Stage.GLANCE: 32, Stage.STUDY: 4}  # in a batch: a few seconds of work
LARGEST_BATCH = 256
TERM = timedelta(seconds=30)  # by the database's clock, which all machines share
MAX_ATTEMPTS = 2


def unfinished(through: Stage = Stage.STUDY) -> QuerySet[Job]:
    return Job.objects.filter(offline=False, stage__lte=through)


def claimable(through: Stage = Stage.STUDY, *, shared: bool = False) -> QuerySet[Job]:
    """In the order of work: every glance before any study. Suspects wait for a whole machine."""
    reclaim()
    if Library.get().paused:
        return Job.objects.none()
    waiting = unfinished(through).filter(lease=None)
    return (waiting.exclude(suspect=True) if shared else waiting).order_by("stage", "rank", "photo")


def claim(through: Stage, threads: int, sharers: int = 1) -> tuple[Lease, list[Job]] | None:
    """The next batch: jobs of one stage, or one suspect. It leaves some for the other `sharers`."""
    queue = claimable(through, shared=sharers > 1)
    if not queue.exists():
        return None
    with locked():
        most = min(LARGEST_BATCH, threads * max(PHOTOS_A_THREAD.values()))
        jobs = list(queue[: most * sharers])
        del jobs[math.ceil(len(jobs) / sharers) :]  # so that they all finish together
        if not jobs:
            return None
        first = jobs[0]
        alike = [job for job in jobs if job.stage == first.stage and not job.suspect]
        batch = [first] if first.suspect else alike[: threads * PHOTOS_A_THREAD[Stage(first.stage)]]
        lease = Lease.objects.create(
            machine=_machine(),
            pid=os.getpid(),
            born=psutil.Process().create_time(),
            expires=Now() + TERM,
        )
        Job.objects.filter(pk__in=[job.pk for job in batch]).update(lease=lease)
    return lease, batch


def renew(lease: Lease, *, preparing: bool) -> None:
    with locked():
        Lease.objects.filter(id=lease.id).update(expires=Now() + TERM, preparing=preparing)


def release(lease: Lease) -> None:
    """Its unfinished jobs go back to the queue, and none is blamed."""
    with locked():
        Lease.objects.filter(id=lease.id).delete()


def blame(lease: Lease, reason: str) -> None:
    """The batch brought down its worker. Only a photo that does so alone is charged."""
    with locked():
        jobs = Job.objects.filter(lease=lease)
        jobs.filter(suspect=True).update(attempts=F("attempts") + 1)
        jobs.update(suspect=True)
        for job in jobs.filter(attempts__gte=MAX_ATTEMPTS):
            filing.fail(job.pk, reason)


def put_off(lease: Lease) -> None:
    """Its files are on a share that has stalled. They wait until a scan can reach them again."""
    with locked():
        filing.mark(File.objects.filter(photo__job__lease=lease, spare=False), offline=True)


def reclaim() -> None:
    """Take back leases that have expired, and at once those whose owner here is dead."""
    for lease in Lease.objects.annotate(now=Now()).filter(
        Q(machine=_machine()) | Q(expires__lt=Now())
    ):
        if lease.expires < lease.now or not _alive(lease):
            release(lease)


def _alive(lease: Lease) -> bool:
    try:
        process = psutil.Process(lease.pid)
        same: bool = abs(process.create_time() - lease.born) < 2
        return same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


@cache
def _machine() -> str:
    """Names the set of processes that see each other: containers may share a host name."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace.readlink() if namespace.exists() else ''}"

"""Indexing until nothing is left, with progress on a terminal: what `cbir index` does."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress

from django.conf import settings
from tqdm import tqdm

from indexer import housekeeping, jobs, leases, scanning
from indexer.crew import Crew
from indexer.errors import BrokerUnreachable
from indexer.models import Lease, Library, Stage
from indexer.storage import storage_errors
from indexer.supervisor import advance

VERBS = {Stage.GLANCE: "Glancing", Stage.STUDY: "Studying"}
PUBLISH_SECONDS, QUIET_SECONDS, BROKER_TRIES = 60, 20, 30


def index(through: Stage, publish: Callable[[], object]) -> None:
    """Scan, then work beside any other indexers. `publish` is called now and then, and last."""
    with storage_errors():
        if Library.get().paused:
            jobs.resume()
            _say("Indexing was paused, and is now resumed.")
        if sys.stderr.isatty():
            _say("Looking for photos...")
        scanning.scan()
        jobs.queue_overdue()
        housekeeping.tidy()
        with closing(Crew()) as crew:
            for stage in Stage:
                if stage <= through and leases.unfinished(stage).exists():
                    _finish(stage, crew, publish)
        publish()


def _finish(stage: Stage, crew: Crew, publish: Callable[[], object]) -> None:
    left = leases.unfinished(stage)
    published = active = count_at = time.monotonic()
    with tqdm(desc=VERBS[stage], total=left.count(), unit=" photos", disable=None, delay=1) as bar:
        while left.exists():
            worked = _advance(crew, stage)
            now = time.monotonic()
            if worked or Lease.objects.exists():
                active = now
            elif now - active > QUIET_SECONDS:
                _say(_why_waiting())
                active = float("inf")
            if not bar.disable and now >= count_at:
                bar.update(max(0, bar.total - left.count() - bar.n))
                count_at = now + 100 * (time.monotonic() - now)  # a long queue is slow to count
            if now - published > PUBLISH_SECONDS:
                publish()
                published = time.monotonic()
            if not worked:
                time.sleep(0.25)
        bar.update(bar.total - bar.n)


def _advance(crew: Crew, stage: Stage) -> bool:
    """Outlasts a restart of the broker."""
    for _ in range(BROKER_TRIES - 1):
        with suppress(BrokerUnreachable):
            return advance(crew, stage)
        time.sleep(1)
    return advance(crew, stage)


def _why_waiting() -> str:
    library = Library.get()
    if library.paused or not settings.BROKER_URL:
        return "Indexing is paused. Resume it on the library page."
    return library.problem or "Waiting for a worker. Start one with `cbir worker`."


def _say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)

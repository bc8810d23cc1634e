"""Keeps the library current in the background: one thread scans, another indexes."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from indexer import housekeeping, jobs, leases, scanning
from indexer.crew import Crew
from indexer.errors import IndexerError
from indexer.models import Folder, Library, Stage, locked
from indexer.stalls import working_time
from indexer.storage import storage_errors
from indexer.walking import Walk

POLL_SECONDS, RETRY_SECONDS = 0.5, 20
QUIET_SECONDS = 1  # a file written more recently may still be being copied
SCAN_SHARE = 0.05  # of the time, at most, goes to scans, and as much to peeks
PEEKS_A_SCAN = 20
TIDY_SECONDS = 86400

log = logging.getLogger(__name__)


def advance(crew: Crew, through: Stage = Stage.STUDY) -> bool:
    """Do a batch here, and say so; or, given a broker, see that the workers are at it."""
    if not settings.BROKER_URL:
        return crew.step(through)
    from indexer.tasks import wake_workers

    wake_workers(through)
    return False


class Supervisor:
    def __init__(self) -> None:
        self._stop = threading.Event()
        self._crew = Crew(background=True, stop=self._stop)
        self._scanner = threading.Thread(target=self._repeat, args=[self._scan], daemon=True)
        self._indexer = threading.Thread(target=self._repeat, args=[self._index], daemon=True)
        self._tidied: float | None = None
        self._walks: dict[Folder, Walk] = {}
        self._next_peek = 0.0

    def start(self) -> None:
        self._scanner.start()
        self._indexer.start()

    def stop(self) -> None:
        """Returns promptly. The batch in hand goes back to the queue."""
        self._stop.set()
        self._indexer.join(10)
        self._crew.close()
        self._scanner.join(1)  # a scan can be cut short at any point

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _index(self) -> bool:
        return advance(self._crew)

    def _scan(self) -> bool:
        """When one is due: servers that share the database take turns."""
        first, due = self._tidied is None, Library.get().next_scan
        if due and due > timezone.now() and not first:
            self._peek()
            return False
        if self._tidied is None or time.monotonic() - self._tidied > TIDY_SECONDS:
            jobs.queue_overdue()
            housekeeping.tidy()
            self._tidied = time.monotonic()
        started = working_time()
        Library.set(next_scan=timezone.now() + timedelta(hours=1))
        try:
            self._walks = scanning.scan(QUIET_SECONDS)
        finally:
            rest = (working_time() - started) / SCAN_SHARE
            due = timezone.now() + timedelta(seconds=max(rest, settings.SCAN_INTERVAL))
            with locked():
                Library.objects.exclude(next_scan=None).update(next_scan=due)
        if not leases.unfinished().exists():
            Library.set(problem="")  # whatever stopped a worker, it now holds nothing up
        return False

    def _peek(self) -> None:
        if (started := working_time()) >= self._next_peek:
            scanning.peek(self._walks, QUIET_SECONDS)
            rest = (working_time() - started) / SCAN_SHARE
            self._next_peek = started + max(rest, settings.SCAN_INTERVAL / PEEKS_A_SCAN)

    def _repeat(self, step: Callable[[], bool]) -> None:
        reported = ""
        while not self._stop.is_set():
            try:
                with storage_errors():
                    pause = 0 if step() else POLL_SECONDS
                    if reported and Library.get().problem == reported:
                        Library.set(problem="")
                reported = ""
            except Exception as error:
                expected = isinstance(error, IndexerError)
                problem = str(error) if expected else "Indexing met an error. See the server's log."
                if problem != reported:
                    log.error("%s", problem, exc_info=not expected)
                reported, pause = problem, RETRY_SECONDS
                connection.close()  # it may be the database that went away
                with suppress(DatabaseError):
                    Library.set(problem=problem)
            self._stop.wait(pause)
        connection.close()

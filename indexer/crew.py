"""The workers of one machine.

A third of a glance is Python, which threads can only take turns at. So while many photos wait for
one, more processes join in. A study is nearly all in the networks, and one copy of those is enough.
"""

from __future__ import annotations

import logging
import threading
import time
from contextlib import closing
from importlib import metadata

from django.conf import settings
from django.db import connection

from indexer import leases
from indexer.errors import IndexerError
from indexer.models import Stage
from indexer.storage import storage_errors
from indexer.worker import Share, Worker

MOST_PROCESSES = 8  # each takes some 250 MB
WORTH_A_START = 32  # photos for each process, which take as long as starting it does
REST_SECONDS = 300  # without helpers, after one has failed

log = logging.getLogger(__name__)


class Crew:
    def __init__(self, *, background: bool = False, stop: threading.Event | None = None) -> None:
        # Each process would put its own copy of the network on a GPU.
        on_gpu = any(metadata.distributions(name="onnxruntime-gpu"))
        size = 1 if on_gpu else min(settings.THREADS, MOST_PROCESSES)
        self._shares = [Share((settings.THREADS + i) // size, size) for i in range(size)]
        self._dismissed = threading.Event()
        self._lead = Worker(background=background, stop=stop)
        self._helpers = {
            number: Worker(background=background, stop=self._dismissed) for number in range(1, size)
        }
        self._helping: dict[int, threading.Thread] = {}
        self._rested = 0.0

    def step(self, through: Stage = Stage.STUDY) -> bool:
        """Do one batch, if there is one. Raises `IndexerError` when this machine cannot index."""
        self._helping = {n: thread for n, thread in self._helping.items() if thread.is_alive()}
        if (idle := self._helpers.keys() - self._helping) and self._needs_help():
            for number in idle:
                thread = threading.Thread(target=self._help, args=[number], daemon=True)
                self._helping[number] = thread
                thread.start()
        if not self._helping:
            return self._lead.step(through)
        if not self._lead.step(Stage.GLANCE, self._shares[0]):
            self._wait(1)  # the helpers have the last of the glances
        return True

    def close(self) -> None:
        """Returns promptly, even if a helper is waiting for the database."""
        self._dismissed.set()
        self._wait(3)
        for worker in self._lead, *self._helpers.values():
            worker.close()

    def _needs_help(self) -> bool:
        enough = WORTH_A_START * len(self._shares)
        with storage_errors():
            waiting = leases.claimable(Stage.GLANCE, shared=True)
            return time.monotonic() >= self._rested and waiting[enough - 1 :].exists()

    def _help(self, number: int) -> None:
        try:
            with closing(connection), closing(self._helpers[number]) as worker:
                while not self._dismissed.is_set():
                    if not worker.step(Stage.GLANCE, self._shares[number]):
                        return
        except Exception as error:
            # If it was not for want of memory, the lead will meet it too, and report it.
            self._rested = time.monotonic() + REST_SECONDS
            if not isinstance(error, IndexerError):
                log.exception("A helper of the indexer has stopped.")

    def _wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in self._helping.values():
            thread.join(deadline - time.monotonic())

"""The workers of one machine.

A third of a glance is Python, which threads can only take turns at. So while many photos wait for
one, more processes join in. A study is nearly all in the networks, and one copy of those is enough.
"""

from __future__ import annotations

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from importlib import metadata

from django.conf import settings
from django.db import connection

from indexer import leases
from indexer.models import Stage
from indexer.storage import storage_errors
from indexer.worker import Worker

MOST_PROCESSES = 8  # each takes some 250 MB
WORTH_A_START = 32  # photos for each process, which take as long as starting it does


class Crew:
    def __init__(self, *, background: bool = False, stop: threading.Event | None = None) -> None:
        # Each process would put its own copy of the network on a GPU.
        on_gpu = any(metadata.distributions(name="onnxruntime-gpu"))
        self._size = 1 if on_gpu else min(settings.THREADS, MOST_PROCESSES)
        self._background = background
        self._lead = Worker(background=background, stop=stop)
        self._dismissed = threading.Event()
        self._threads = ThreadPoolExecutor(self._size)
        self._helpers: list[Future[None]] = []

    def step(self, through: Stage = Stage.STUDY) -> bool:
        """Do one batch, if there is one. Raises `IndexerError` when this machine cannot index."""
        for helper in [each for each in self._helpers if each.done()]:
            self._helpers.remove(helper)
            helper.result()
        if not self._helpers and self._needs_help():
            self._helpers = [self._threads.submit(self._help) for _ in range(self._size - 1)]
        if not self._helpers:
            return self._lead.step(through)
        if self._lead.step(Stage.GLANCE, sharers=self._size):
            return True
        # The helpers have the last of the glances, and one that is stuck must not hold up the rest.
        return not wait(self._helpers, timeout=1).not_done or self._lead.step(through)

    def close(self) -> None:
        self._dismissed.set()
        self._threads.shutdown()
        self._lead.close()

    def _needs_help(self) -> bool:
        enough = WORTH_A_START * self._size
        with storage_errors():
            return self._size > 1 and leases.claimable(Stage.GLANCE)[enough - 1 :].exists()

    def _help(self) -> None:
        worker = Worker(background=self._background, stop=self._dismissed)
        with closing(connection), closing(worker):
            while not self._dismissed.is_set() and worker.step(Stage.GLANCE, sharers=self._size):
                pass

"""Claims batches and has a child process do them, watching it for crashes and hangs."""

from __future__ import annotations

import multiprocessing
import signal
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
from django.conf import settings
from django.db import connection

from indexer import child, leases
from indexer.errors import IndexerError
from indexer.models import Lease, Library, Stage
from indexer.storage import storage_errors

PATIENCE = 90  # seconds that a child may spend on one file, or blocked
RENEWAL = 3  # seconds between renewals of the lease
IDLE_LIFE = 60  # seconds that a child with nothing to do keeps its models in memory
BATCHES_A_CHILD = 2000  # so that no leak in a decoder can add up
FALSE_STARTS = 3


class Share(NamedTuple):
    """A worker's part of its machine."""

    threads: int
    sharers: int  # the workers that have the machine between them


class Died(Exception):
    """The child crashed or hung. The message is what a photo that is to blame gets."""


class Interrupted(Exception):
    """The child was told to stop, which is no photo's fault."""


class Child:
    def __init__(self, setup: child.Setup) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.pipe, other_end = spawn.Pipe()
        self.process = spawn.Process(target=child.main, args=(other_end, setup))
        self.process.start()
        other_end.close()
        self.prepared: set[tuple[str, Stage]] = set()
        self.batches = 0
        self.last_used = time.monotonic()
        self.heard()

    def heard(self) -> None:
        self._cpu_when_heard = self._cpu_when_active = self._cpu()
        self._active = time.monotonic()

    def is_hung(self) -> bool:
        """Spinning or blocked. The clock alone would also accuse a child on a busy machine."""
        cpu = self._cpu()
        if cpu - self._cpu_when_active > 0.2:
            self._cpu_when_active, self._active = cpu, time.monotonic()
        spinning = cpu - self._cpu_when_heard > PATIENCE + 15 * settings.THREADS
        return spinning or time.monotonic() - self._active > PATIENCE

    def _cpu(self) -> float:
        try:
            return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))
        except psutil.Error:
            return 0

    def kill(self) -> None:
        if self.process.pid and self.process.is_alive():
            child.kill_descendants(self.process.pid)
            self.process.kill()
        self.process.join(5)
        self.pipe.close()

    def cause_of_death(self) -> Exception:
        self.process.join(5)
        code = self.process.exitcode or 0
        if code == -signal.SIGTERM:
            return Interrupted()
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return Died(f"It crashed the indexer ({cause}). It may be damaged, or need more memory.")


class Worker:
    def __init__(
        self,
        *,
        background: bool = False,
        remote: bool = False,
        stop: threading.Event | None = None,
    ) -> None:
        self._setup = child.Setup(
            {
                "DATABASES": {"default": connection.settings_dict},
                "DATA_DIR": settings.DATA_DIR,
                "THREADS": settings.THREADS,
            },
            background=background,
            remote=remote,
        )
        self._stop = stop or threading.Event()
        self._child: Child | None = None
        self._false_starts = 0

    def step(self, through: Stage = Stage.STUDY, share: Share | None = None) -> bool:
        """Do one batch, if there is one. Raises `IndexerError` when this machine cannot index."""
        threads, sharers = share or Share(settings.THREADS, 1)
        with storage_errors():
            claimed = leases.claim(through, threads, sharers)
            if not claimed:
                if self._child and time.monotonic() - self._child.last_used > IDLE_LIFE:
                    self.close()
                return False
            lease, jobs = claimed
            try:
                self._work(lease, Stage(jobs[0].stage), threads, suspect=jobs[0].suspect)
            except Interrupted:
                self.close()
            except BaseException as error:
                self.close()
                if isinstance(error, IndexerError):
                    Library.set(problem=str(error))
                raise
            finally:
                leases.release(lease)
        return True

    def close(self) -> None:
        process, self._child = self._child, None
        if process:
            process.kill()

    def _work(self, lease: Lease, stage: Stage, threads: int, *, suspect: bool) -> None:
        self._child = process = self._child or Child(self._setup)
        try:
            # Before a photo can be charged, the child has to show that it runs without it.
            for request in ("prepare", "rehearse") if suspect else ("prepare",):
                if (request, stage) not in process.prepared:
                    self._ask(process, lease, request, stage)
                    process.prepared.add((request, stage))
        except Died as death:
            self._false_starts += 1
            if self._false_starts < FALSE_STARTS:
                raise Interrupted from death
            raise IndexerError(
                "The indexer crashes while loading its models. Check that the machine has 2 GB of "
                "memory free, then start again."
            ) from death
        self._false_starts = 0
        Library.set(problem="")
        if suspect and not self._reaches_files(process, lease):
            leases.put_off(lease)
            raise Interrupted
        try:
            self._ask(process, lease, "run", lease.id, threads)
        except Died as death:
            self.close()
            leases.blame(lease, str(death))
        process.batches += 1
        process.last_used = time.monotonic()
        if process.batches >= BATCHES_A_CHILD:
            self.close()

    def _reaches_files(self, process: Child, lease: Lease) -> bool:
        with suppress(Died):
            self._ask(process, lease, "probe", lease.id)
            return True
        return False

    def _ask(self, process: Child, lease: Lease, request: str, *arguments: int) -> None:
        preparing = request == "prepare"  # a download takes as long as it takes
        renewed = time.monotonic()
        process.heard()
        with suppress(OSError):  # a dead child shows below
            process.pipe.send((request, arguments))
        while not self._stop.is_set():
            if process.pipe.poll(0.2):
                try:
                    answer = process.pipe.recv()
                except (EOFError, OSError):
                    raise process.cause_of_death() from None
                if isinstance(answer, IndexerError):
                    raise answer
                if answer == child.DONE:
                    return
                process.heard()
            elif not preparing and process.is_hung():
                raise Died("It hung the indexer. It may be damaged.")
            if time.monotonic() - renewed > RENEWAL:
                leases.renew(lease, preparing=preparing)
                renewed = time.monotonic()
        raise Interrupted

"""The process that decodes and analyses. It is expendable: a bad file may crash or hang it.

Django and NumPy are imported only once the process has been set up.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import psutil

from indexer.errors import IndexerError
from indexer.heap import reuse_memory

BEAT, DONE = "beat", "done"  # the answers to a request, but for an `IndexerError`
NICENESS = 10
# Photos go side by side, one to a core, so the threads of a library would only get in the way.
THREAD_COUNTS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"),
)


@dataclass(frozen=True)
class Setup:
    settings: dict[str, Any]
    background: bool  # give way to whatever else the machine is doing
    remote: bool  # it may be on another machine than the server and its thumbnails


def main(pipe: Connection, setup: Setup) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and decides
    reuse_memory()
    if setup.background:
        give_way()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))

    import django
    from django.conf import settings

    settings.configure(INSTALLED_APPS=["indexer"], TIME_ZONE="UTC", **setup.settings)
    django.setup()
    with suppress(EOFError, BrokenPipeError):
        _serve(pipe, setup)


def give_way() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(max(0, NICENESS - os.nice(0)))  # only root may become less nice


def _serve(pipe: Connection, setup: Setup) -> None:
    from indexer import batch, decoding
    from indexer.storage import storage_errors

    decoding.use_one_thread()
    requests: dict[str, Callable[..., None]] = {
        "prepare": batch.prepare,
        "rehearse": batch.rehearse,
        "probe": batch.probe,
        "run": partial(batch.run, beat=partial(pipe.send, BEAT), remote=setup.remote),
    }
    while True:
        request, arguments = pipe.recv()
        try:
            with storage_errors():
                requests[request](*arguments)
        except IndexerError as error:
            pipe.send(error)
        else:
            pipe.send(DONE)


def kill_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            process.kill()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    kill_descendants(os.getpid())
    os._exit(0)

"""The process that decodes and analyses. It is expendable: a bad file may crash or hang it.

Django and NumPy are imported only once the process has been set up.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import psutil

from indexer.errors import IndexerError

BEAT, DONE = "beat", "done"  # the answers to a request, but for an `IndexerError`


@dataclass(frozen=True)
class Setup:
    settings: dict[str, Any]
    background: bool  # give way to whatever else the machine is doing
    thumbnails: bool


def main(pipe: Connection, setup: Setup) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and decides
    if setup.background:
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    threading.Thread(target=_die_with_parent, daemon=True).start()

    import django
    from django.conf import settings

    settings.configure(INSTALLED_APPS=["indexer"], TIME_ZONE="UTC", **setup.settings)
    django.setup()
    with suppress(EOFError, BrokenPipeError):
        _serve(pipe, setup)


def _serve(pipe: Connection, setup: Setup) -> None:
    from django.conf import settings

    from indexer import batch
    from indexer.storage import storage_errors
    from indexer.vision import networks

    networks.set_threads(settings.THREADS)
    readers = ThreadPoolExecutor(min(4, 1 + settings.THREADS // 4))
    while True:
        request, argument = pipe.recv()
        try:
            with storage_errors():
                if request == "prepare":
                    batch.prepare(argument)
                elif request == "rehearse":
                    batch.rehearse(argument)
                else:
                    batch.run(
                        argument, readers, lambda: pipe.send(BEAT), thumbnails=setup.thumbnails
                    )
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

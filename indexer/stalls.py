"""Giving up on a network share that has stopped answering. No Django.

A call on such a share can block for ever and cannot be interrupted, so it is made in a thread that
can be left behind.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

PATIENCE = 30  # seconds; a sleeping disk takes up to twenty to wake
T = TypeVar("T")


class Stalled(Exception):
    pass


class _Waited(threading.local):
    seconds = 0.0


_waited = _Waited()
_left_behind: dict[Path, Future[Any]] = {}


def patiently(place: Path, work: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
    """The result of `work`, unless `progress` stands still for too long.

    From then until that call returns, any other for the same `place` is refused at once.
    """
    if (earlier := _left_behind.get(place)) and not earlier.done():
        raise Stalled
    call: Future[T] = Future()
    # Not an executor's thread, which Python would wait for as it exits.
    threading.Thread(target=_run, args=(call, work), daemon=True).start()
    reached, since = progress(), time.monotonic()
    while not wait([call], PATIENCE / 30).done:
        if progress() != reached:
            reached, since = progress(), time.monotonic()
        elif (waited := time.monotonic() - since) > PATIENCE:
            _left_behind[place] = call
            _waited.seconds += waited
            raise Stalled
    return call.result()


def working_time() -> float:
    """A clock, in seconds, that leaves out what this thread has lost to stalls."""
    return time.monotonic() - _waited.seconds


def _run(call: Future[T], work: Callable[[], T]) -> None:
    try:
        call.set_result(work())
    except Exception as error:
        call.set_exception(error)

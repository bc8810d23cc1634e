"""How every benchmark measures time."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Self


class Stopwatch:
    """Times a `with` block, by the wall clock and by this process's use of the CPU."""

    seconds: float
    cpu_seconds: float

    def __enter__(self) -> Self:
        self._started = time.perf_counter(), time.process_time()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._started[0]
        self.cpu_seconds = time.process_time() - self._started[1]


def seconds(work: Callable[..., object], *args: object) -> float:
    with Stopwatch() as watch:
        work(*args)
    return watch.seconds

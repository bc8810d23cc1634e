"""Sharing a scan among cores, since one cannot read codes as fast as memory gives them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings

T = TypeVar("T")

CORES = min(settings.THREADS, 4)

_helpers = ThreadPoolExecutor(CORES)


def shared_out(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Each job's result. The caller does its share, or all of them if the helpers are busy."""
    results: dict[int, T] = {}
    waiting = iter(list(enumerate(jobs)))

    def work() -> None:
        results.update((i, job()) for i, job in waiting)

    helping = [_helpers.submit(work) for _ in range(CORES - 1)]
    work()
    for helper in helping:
        if not helper.cancel():
            helper.result()
    return [results[i] for i in range(len(jobs))]

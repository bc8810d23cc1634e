"""Loops over arrays, for the bookkeeping that would take NumPy many passes.

Numba takes longer to start than such a loop takes over a small library, so each runs as it is
written until `compile_loops` is called, or until that has cost as much. It must mean the same
either way: widen 16-bit numbers before adding them, as they would overflow only when not compiled.
"""

from __future__ import annotations

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, ParamSpec, TypeVar

from platformdirs import user_cache_path

P = ParamSpec("P")
T = TypeVar("T")

# What Numba raises if its cache cannot be made, written or read.
CACHE_TROUBLE = RuntimeError, OSError, EOFError, UnpicklingError
START_SECONDS = 0.4

_compiling, _keeping, _seconds_uncompiled = False, True, 0.0
_rehearsing: ContextVar[bool] = ContextVar("rehearsing", default=False)


def compile_loops() -> None:
    global _compiling
    _compiling = True


@contextmanager
def rehearsing() -> Iterator[None]:
    """Compile the loops that this block runs. Other threads turn to them only afterwards."""
    _rehearsing.set(True)
    yield
    compile_loops()


def loop(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def run(*arguments: P.args, **named: P.kwargs) -> T:
        global _keeping, _seconds_uncompiled
        if not (_compiling or _rehearsing.get() or _seconds_uncompiled > START_SECONDS):
            started, result = time.thread_time(), function(*arguments, **named)
            _seconds_uncompiled += time.thread_time() - started
            return result
        try:
            return _compiled(function, _keeping)(*arguments, **named)
        except CACHE_TROUBLE:  # without a cache, this start is only slower
            _keeping = False
            shutil.rmtree(_folder(), ignore_errors=True)
            return _compiled(function, False)(*arguments, **named)

    return run


def _folder() -> Path:
    return user_cache_path("cbir") / "loops"


@cache
def _compiled(function: Callable[..., Any], keeping: bool) -> Any:
    import numba

    numba.config.CACHE_DIR = str(_folder())  # type: ignore[attr-defined]
    # With bounds checked, a damaged segment is an error and not a crash.
    return numba.njit(function, cache=keeping, nogil=True, boundscheck=True, error_model="numpy")

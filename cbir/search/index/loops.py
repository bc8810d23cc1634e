"""Loops over arrays, for the bookkeeping that would take NumPy many passes.

Numba takes longer to start than such a loop takes over a small library, so each runs as it is
written until `compile_loops` is called. It must mean the same either way: widen 16-bit numbers
before adding them, since they would overflow only when it is not compiled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from pickle import UnpicklingError
from typing import Any, ParamSpec, TypeVar

from platformdirs import user_cache_path

P = ParamSpec("P")
T = TypeVar("T")

# What Numba raises if its cache cannot be made, written or read.
CACHE_TROUBLE = RuntimeError, OSError, EOFError, UnpicklingError

_compiling, _keeping = False, True
_rehearsing: ContextVar[bool] = ContextVar("rehearsing", default=False)


def compile_loops() -> None:
    global _compiling
    _compiling = True


@contextmanager
def rehearsing() -> Iterator[None]:
    """Compile the loops that this block runs. Other threads turn to them only afterwards."""
    _rehearsing.set(True)
    try:
        yield
    finally:
        compile_loops()


def loop(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def run(*arguments: P.args, **named: P.kwargs) -> T:
        global _keeping
        if not (_compiling or _rehearsing.get()):
            return function(*arguments, **named)
        try:
            return _compiled(function, _keeping)(*arguments, **named)
        except CACHE_TROUBLE:  # without a cache, starting is only slower
            _keeping = False
            return _compiled(function, False)(*arguments, **named)

    return run


@cache
def _compiled(function: Callable[..., Any], keeping: bool) -> Any:
    import numba

    numba.config.CACHE_DIR = str(user_cache_path("cbir") / "loops")  # type: ignore[attr-defined]
    # With bounds checked, a damaged segment is an error and not a crash.
    return numba.njit(function, cache=keeping, nogil=True, boundscheck=True, error_model="numpy")

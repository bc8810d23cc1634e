"""Keep the index in step with the catalogue. One process at a time writes, under a file lock."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import close_old_connections
from filelock import FileLock, Timeout

from cbir.search.index import changes, manifest, residency, snapshot
from cbir.search.index.snapshot import DAMAGE, Index
from cbir.search.index.writer import Writer
from indexer.storage import storage_errors

log = logging.getLogger(__name__)
FOLLOW_SECONDS = 1.0
_following = threading.Event()


def current() -> Index:
    """The index to search now, brought up to date first unless another is seeing to that."""
    if not _following.is_set() and _is_behind():
        try:
            with suppress(Timeout), _writing(wait=False) as writer:
                writer.catch_up()
        except OSError as error:  # what is published can still be searched
            log.error("The search index could not be updated: %s", error)
    return _published()


def publish(at_least: int = 1) -> None:
    """Take in the pending changes, in batches of `at_least`."""
    with _writing() as writer:
        writer.catch_up(at_least)


def backlog() -> int:
    """How many changes searches do not see yet."""
    return changes.count_after(_published().position)


def rebuild() -> None:
    with _writing() as writer:
        writer.rebuild()


def audit() -> list[str]:
    """Check every byte of the index and every photo's place in it. Returns what was repaired."""
    with _writing(verify=True) as writer:
        writer.catch_up()
        if wrong := writer.reconcile():
            writer.repairs.append(f"The search index was wrong about {wrong:,} photos.")
        return writer.repairs


def follow(stop: threading.Event) -> None:
    """Publish changes as they come, until told to stop."""
    _following.set()
    while not stop.is_set():
        try:
            if _is_behind():
                publish()
            residency.trim(_published())
            stop.wait(FOLLOW_SECONDS)
        except Exception as error:  # a full disk or a lost database: searches go on meanwhile
            log.error("The search index could not be updated: %s", error)
            close_old_connections()
            stop.wait(10 * FOLLOW_SECONDS)
    _following.clear()


def _published() -> Index:
    try:
        return snapshot.load()
    except DAMAGE:
        with storage_errors(), _writing():
            return snapshot.load()


def _is_behind() -> bool:
    return _published().position != changes.latest()


@contextmanager
def _writing(*, wait: bool = True, verify: bool = False) -> Iterator[Writer]:
    folder = manifest.location().parent
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock", timeout=-1 if wait else 0):
        yield Writer(folder, verify)

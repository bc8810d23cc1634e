"""Keep the index in step with the catalogue. One process at a time writes, under a file lock."""

from __future__ import annotations

import hashlib
import logging
import threading
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from django.db import close_old_connections
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from cbir.search.index import columns, manifest, snapshot
from cbir.search.index.building import build
from cbir.search.index.manifest import Entry
from cbir.search.index.segment import CAPACITY, Segment
from cbir.search.index.snapshot import DAMAGE, Index
from indexer import catalogue
from indexer.models import Change

log = logging.getLogger(__name__)
MERGE_FACTOR = 4
FOLLOW_SECONDS = 1.0
_following = threading.Event()


def current() -> Index:
    """The index to search now, brought up to date first unless another is seeing to that."""
    if not _following.is_set() and Change.objects.exists():
        try:
            with suppress(Timeout), _writing(wait=False) as writer:
                writer.catch_up()
        except OSError as error:  # what is published can still be searched
            log.error("The search index could not be updated: %s", error)
    try:
        return snapshot.load()
    except DAMAGE:
        with _writing():
            return snapshot.load()


def publish(at_least: int = 1) -> None:
    """Take in the pending changes, in batches of `at_least`."""
    with _writing() as writer:
        writer.catch_up(at_least)


def rebuild() -> None:
    with _writing() as writer:
        writer.take_in({*catalogue.searchable_ids(), *writer.photo_ids()})
        writer.catch_up()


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
    while not stop.wait(FOLLOW_SECONDS):
        try:
            if Change.objects.exists():
                publish()
        except Exception as error:  # a full disk or a lost database: searches go on meanwhile
            log.error("The search index could not be updated: %s", error)
            close_old_connections()
            stop.wait(10 * FOLLOW_SECONDS)
    _following.clear()


@contextmanager
def _writing(*, wait: bool = True, verify: bool = False) -> Iterator[_Writer]:
    folder = manifest.location().parent
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock", timeout=-1 if wait else 0):
        yield _Writer(folder, verify)


class _Writer:
    """Opens the index for change, rebuilding whatever part of it cannot be read."""

    def __init__(self, folder: Path, verify: bool) -> None:
        self.folder = folder
        self.entries: list[Entry] = []
        self.ids: dict[str, NDArray[np.int64]] = {}
        self.repairs: list[str] = []
        try:
            listed = manifest.read()
        except DAMAGE:
            self.reconcile()
            return
        for entry in listed:
            with suppress(*DAMAGE):
                if not verify or _checksum(folder / entry.name) == entry.checksum:
                    self.ids[entry.name] = Segment(folder / entry.name).columns["photo.id"]
                    self.entries.append(entry)
        if damaged := len(listed) - len(self.entries):
            self.repairs.append(f"Damaged segments of the search index were rebuilt: {damaged}.")
            self.reconcile()

    def photo_ids(self, entries: list[Entry] | None = None) -> list[int]:
        parts = [self.ids[e.name][e.live] for e in (self.entries if entries is None else entries)]
        return [photo for part in parts for photo in part.tolist()]

    def reconcile(self) -> int:
        """Add the photos that are missing and drop those that are gone."""
        wrong = set(catalogue.searchable_ids()).symmetric_difference(self.photo_ids())
        self.take_in(wrong)
        return len(wrong)

    def catch_up(self, at_least: int = 1) -> None:
        # A change is forgotten only once it is published, so a crash repeats work and loses none.
        changes = Change.objects.order_by("id").values_list("id", "photo_id")
        while len(batch := list(changes[:CAPACITY])) >= at_least:
            self.take_in({photo for _, photo in batch})
            Change.objects.filter(id__lte=batch[-1][0]).delete()
            if len(batch) < CAPACITY:
                break

    def take_in(self, photo_ids: Collection[int]) -> None:
        """Write these photos again as the catalogue now has them, and publish."""
        changed = sorted(photo_ids)
        self.entries = [
            replace(entry, live=entry.live & ~np.isin(self.ids[entry.name], changed))
            for entry in self.entries
        ]
        merged = self._due_for_merging(len(changed))
        changed = sorted(changed + self.photo_ids(merged))
        self.entries = [entry for entry in self.entries if entry not in merged]
        try:
            for start in range(0, len(changed), CAPACITY):
                self._add_segment(changed[start : start + CAPACITY])
            manifest.write(self.entries)
        finally:
            self._sweep()

    def _due_for_merging(self, incoming: int) -> list[Entry]:
        """Segments that are mostly dead, and small ones once enough are of about one size."""
        due, tiers = [], defaultdict(list)
        for entry in self.entries:
            alive = int(entry.live.sum())
            if 2 * alive < len(entry.live):
                due.append(entry)
                incoming += alive
            elif alive < CAPACITY // 2:
                tiers[_tier(alive)].append(entry)
        for tier, entries in sorted(tiers.items()):
            if len(entries) + (_tier(incoming) == tier) >= MERGE_FACTOR or tier < _tier(incoming):
                due += entries
                incoming += sum(int(entry.live.sum()) for entry in entries)
        return due

    def _add_segment(self, photo_ids: list[int]) -> None:
        built = build(catalogue.records(photo_ids))
        if size := len(built["photo.id"]):
            path = self.folder / f"{uuid.uuid4().hex}.segment"
            columns.write(path, built)
            self.ids[path.name] = built["photo.id"]
            self.entries.append(Entry(path.name, _checksum(path), np.ones(size, bool)))

    def _sweep(self) -> None:
        """Delete the segments that the published manifest does not list."""
        listed: set[str] = set()
        with suppress(*DAMAGE):
            listed = {entry.name for entry in manifest.read()}
        for path in self.folder.glob("*.segment"):
            if path.name not in listed:
                with suppress(PermissionError):  # on Windows, while a search has it mapped
                    path.unlink()


def _tier(size: int) -> int:
    return int(np.emath.logn(MERGE_FACTOR, size + 0.5))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Change the index: write segments for the photos that changed, merge small ones, and publish."""

from __future__ import annotations

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cbir.search.index import changes, columns, manifest
from cbir.search.index.building import build
from cbir.search.index.manifest import Entry, Position
from cbir.search.index.segment import CAPACITY, Segment
from cbir.search.index.snapshot import DAMAGE
from indexer import catalogue

MERGE_FACTOR = 4


class Writer:
    """Opens the index for change, rebuilding whatever part of it cannot be read."""

    def __init__(self, folder: Path, verify: bool) -> None:
        self.folder = folder
        self.entries: list[Entry] = []
        self.ids: dict[str, NDArray[np.int64]] = {}
        self.repairs: list[str] = []
        self.position = Position()
        try:
            listed, self.position = manifest.read()
        except DAMAGE:
            self.rebuild()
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

    def rebuild(self) -> None:
        self.position = changes.latest()
        self.take_in({*catalogue.searchable_ids(), *self.photo_ids()})

    def catch_up(self, at_least: int = 1) -> None:
        """The position moves with the manifest, so a crash repeats work and loses none."""
        if not changes.reaches(self.position):  # the database was replaced, or its log pruned
            self.rebuild()
        end = changes.latest()
        while self.position.id < end.id:
            photo_ids, position = changes.after(self.position, CAPACITY)
            if len(photo_ids) < at_least:
                break
            self.position = position
            self.take_in(set(photo_ids))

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
            manifest.write(self.entries, self.position)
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
            listed = {entry.name for entry in manifest.read().entries}
        for path in self.folder.glob("*.segment"):
            if path.name not in listed:
                with suppress(PermissionError):  # on Windows, while a search has it mapped
                    path.unlink()


def _tier(size: int) -> int:
    return int(np.emath.logn(MERGE_FACTOR, size + 0.5))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

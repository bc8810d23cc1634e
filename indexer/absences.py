"""The files that a scan did not find. Each is either deleted or out of reach."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from django.utils import timezone

from indexer import filing, paths
from indexer.chunks import chunks
from indexer.filing import Place
from indexer.models import Folder, locked
from indexer.walking import Walk, lineage

OFFLINE = "is missing or holds no photos. Connect its drive or share, or forget what is offline."
STALLED = "It has stopped answering. Check its drive or share, and any that are inside it."


class Absences:
    def __init__(self, folder: Folder, walk: Walk) -> None:
        self._folder, self._walk = folder, walk
        self._directories = set(folder.files.values_list("directory", flat=True).distinct())
        self._files: list[Place] = []

    def note(self, directory: str, missing: Iterable[str]) -> None:
        """This directory was found, without these files."""
        self._directories.discard(directory)
        self._files += [(directory, name) for name in missing]

    def settle(self) -> None:
        folder, walk = self._folder, self._walk
        unmounted = set(folder.mounts) - walk.mounts
        out_of_reach = walk.unreachable | walk.barren | unmounted
        for places in chunks(self._places(out_of_reach), 200):
            offline = {place for place in places if _within("".join(place), out_of_reach)}
            with locked():
                filing.mark(filing.files_at(folder, offline), offline=True)
                filing.remove(filing.files_at(folder, set(places) - offline))
        lacking = {*self._directories, *(directory for directory, _ in self._files)}
        missed = {above for directory in lacking for above in lineage(directory)}
        with locked():
            Folder.objects.filter(id=folder.id).update(
                scanned=timezone.now(),
                mounts=sorted(walk.mounts | (unmounted & missed)),
                problem=self._problem(sorted((walk.barren | unmounted) & missed)),
            )

    def _places(self, out_of_reach: set[str]) -> Iterator[Place]:
        """Of the absent files, but for whole directories that are offline already."""
        yield from self._files
        files = self._folder.files.values_list("directory", "name")
        away = {directory for directory in self._directories if _within(directory, out_of_reach)}
        for directories in chunks(away, 50):
            yield from files.filter(directory__in=directories, offline=False)
        for directories in chunks(self._directories - away, 50):
            yield from files.filter(directory__in=directories)

    def _problem(self, unplugged: list[str]) -> str:
        if self._walk.stalled:
            return STALLED
        unreadable = self._walk.unreadable
        if unreadable == [""] and not os.path.exists(self._folder.root):  # noqa: PTH110
            return f"It {OFFLINE}"
        if unreadable:
            return f"{_named(unreadable)} cannot be read. Give this user read access."
        return f"{_named(unplugged)} {OFFLINE}" if unplugged else ""


def _within(path: str, places: set[str]) -> bool:
    return not places.isdisjoint(lineage(path))


def _named(directories: list[str]) -> str:
    more = f" (and {len(directories) - 1:,} more)" if len(directories) > 1 else ""
    return paths.shown(directories[0]) + more if directories[0] else "It"

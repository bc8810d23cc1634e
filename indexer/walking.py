"""Listing the photos under a root, one directory at a time. No Django."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

from indexer import excludes, paths
from indexer.chunks import chunks
from indexer.formats import SUFFIXES, split_suffix
from indexer.stalls import Stalled, patiently

# What NAS systems, Windows, macOS and Lightroom keep beside photos.
HOUSEKEEPING = frozenset(
    (
        *("@eadir", "#recycle", "#snapshot", "@tmp", "@sharebin", "@synoresource"),
        *("@recycle", "~snapshot", "trashbox", "@recently-snapshot", "@transcode", "@__thumb"),
        *("$recycle.bin", "recycler", "system volume information", "lost+found"),
        *("__macosx", "network trash folder", "temporary items"),
    )
)
HOUSEKEEPING_SUFFIX = ".lrdata"
# The rest of a library of Apple Photos is smaller copies of these.
APPLE_LIBRARY, APPLE_ORIGINALS = ".photoslibrary/", ("originals", "Masters")
JUNCTION = 0xA0000003  # `stat.IO_REPARSE_TAG_MOUNT_POINT`, which only Windows has
STALE = -1  # no directory's time
T = TypeVar("T")


class Stamp(NamedTuple):
    """What tells a rescan that a file needs reading again; fields of `File`."""

    size: int
    modified: int
    sidecar: str
    sidecar_modified: int


class Listing(NamedTuple):
    directory: str  # as stored in `File`, like the names
    files: dict[str, Stamp]


def left_out(name: str) -> bool:
    name = name.lower()
    return name.startswith(".") or name in HOUSEKEEPING or name.endswith(HOUSEKEEPING_SUFFIX)


def is_link(entry: os.DirEntry[str]) -> bool:
    """A junction of Windows leads elsewhere too, though it is no symbolic link."""
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == JUNCTION:
        return True
    return entry.is_symlink()


def lineage(path: str) -> list[str]:
    """The path, and every directory that holds it."""
    return ["", *(path[: end + 1] for end, letter in enumerate(path) if letter == "/"), path]


def real_path(root: Path) -> str:
    """With its links followed, if its share answers."""
    try:
        return patiently(root, lambda: os.path.realpath(root))
    except Stalled:
        return str(root)


class Walk:
    """Follows links, but enters no directory twice, and none of the real paths in `elsewhere`.

    Iterated again, it lists only the directories that are new, or whose entries have changed.
    """

    def __init__(self, root: Path, patterns: Sequence[str], elsewhere: Collection[str]) -> None:
        self.root, self._real_root = root, real_path(root)
        self.stalled = False
        # These hold paths within the root, as `File` stores them.
        self.unreachable: set[str] = set()  # there, but they cannot be read or lead nowhere
        self.unreadable: list[str] = []  # the directories among them that refused to be listed
        self.mounts: set[str] = set()
        self.barren = {""}  # the root, links and mounts with no photo: so looks an unplugged drive
        self._excluded = excludes.matcher(patterns)
        self._elsewhere = {self._real_root, *elsewhere}
        self._mount_points = {drive.mountpoint for drive in psutil.disk_partitions(all=True)}
        # By path within the root: the real path, and its time of change when it was listed.
        self._listed: dict[str, tuple[str, int | None]] = {"": (self._real_root, STALE)}
        self._directories: list[tuple[str, str]] = []
        self._links: list[tuple[str, str]] = []
        self._steps = 0  # which tell a slow share from a stalled one

    def __iter__(self) -> Iterator[list[Listing]]:
        """A few directories at a time. Raises `Stalled`."""
        batches = chunks(self._listings(), 50)
        while batch := patiently(self.root, lambda: next(batches, None), lambda: self._steps):
            yield batch

    def give_up(self) -> None:
        """After a stall. Whatever has not been found by now is out of reach, and not deleted."""
        self.stalled = True
        self.unreachable.add("")

    def come_back_to(self, stored: str) -> None:
        """List this directory next time too: a file that grows does not change its time."""
        directory = paths.on_disk(stored)
        self._listed[directory] = self._listed[directory][0], STALE

    def _listings(self) -> Iterator[Listing]:
        self._directories = [
            (directory, real)
            for directory, (real, changed) in self._counted(self._listed.items())
            if _changed(real) != changed
        ]
        while self._directories or self._links:
            self._steps += 1
            if self._directories:
                yield from self._list(*self._directories.pop())
            else:
                self._follow(*self._links.pop())

    def _counted(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self._steps += 1
            yield item

    def _follow(self, directory: str, real: str) -> None:
        target = Path(real)
        loops = Path(self._real_root).is_relative_to(target)
        if not loops and self._elsewhere.isdisjoint(map(str, (target, *target.parents))):
            self._elsewhere.add(real)
            self.barren.add(paths.stored(directory))
            self._directories.append((directory, real))

    def _list(self, directory: str, real: str) -> Iterator[Listing]:
        stored = paths.stored(directory)
        self._listed[directory] = real, _changed(real)
        if real in self._mount_points:
            self.mounts.add(stored)
            self.barren.add(stored)
        try:
            with os.scandir(real) as listing:
                entries = sorted(self._counted(listing), key=lambda entry: entry.name, reverse=True)
        except OSError:
            self.unreachable.add(stored)
            self.unreadable.append(stored)
            return
        found: dict[str, os.stat_result] = {}
        for entry in self._counted(entries):
            try:
                if status := self._visit(directory, entry):
                    found[entry.name] = status
            except OSError:
                path = paths.stored(directory + entry.name)
                self.unreachable |= {path, f"{path}/"}
        if files := _stamps(found):
            self.barren.difference_update(lineage(stored))
            yield Listing(stored, files)

    def _visit(self, directory: str, entry: os.DirEntry[str]) -> os.stat_result | None:
        """Queues a directory; returns the status of a photo or a sidecar."""
        if left_out(entry.name):
            return None
        if directory.endswith(APPLE_LIBRARY) and entry.name not in APPLE_ORIGINALS:
            return None
        path = directory + entry.name + ("/" if entry.is_dir() else "")
        if self._excluded(path):
            return None
        if linked := is_link(entry):
            Path(entry).stat()  # raises if it dangles
        if entry.is_dir():
            if linked:
                self._links.append((path, os.path.realpath(entry)))
            elif entry.path not in self._elsewhere and path not in self._listed:
                self._directories.append((path, entry.path))
            return None
        suffix = split_suffix(entry.name)[1]
        if suffix in SUFFIXES or suffix == "xmp":
            return entry.stat() if stat.S_ISREG(entry.stat().st_mode) else None
        return None


def _stamps(found: dict[str, os.stat_result]) -> dict[str, Stamp]:
    """Photos in order of name, each with its sidecar: `a.jpg.xmp`, or else `a.xmp`."""
    sidecars = {name[:-4].lower(): name for name in found if split_suffix(name)[1] == "xmp"}
    stamps = {}
    for name, status in reversed(found.items()):
        stem, suffix = split_suffix(name)
        if suffix != "xmp":
            sidecar = sidecars.get(name.lower()) or sidecars.get(stem, "")
            stamps[paths.stored(name)] = Stamp(
                status.st_size,
                _modified(status),
                sidecar and paths.stored(sidecar),
                _modified(found[sidecar]) if sidecar else 0,
            )
    return stamps


def _changed(directory: str) -> int | None:
    try:
        return os.stat(directory).st_mtime_ns  # noqa: PTH116 - far quicker than a Path's
    except OSError:
        return None


def _modified(status: os.stat_result) -> int:
    return max(-(2**62), min(status.st_mtime_ns, 2**62))  # some files claim to be from 1601

"""Adding, listing and forgetting the folders that are searched."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings

from indexer import excludes, filing, housekeeping, paths
from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.models import File, Folder, Library, locked
from indexer.walking import left_out

MAX_EXCLUDES = excludes.MAX_PATTERNS


def listed() -> list[Folder]:
    return list(Folder.objects.exclude(path="").order_by("path"))


def find(path: str | Path) -> Folder:
    root = resolved(path)
    if folder := Folder.objects.filter(path=paths.stored(root)).first():
        return folder
    raise IndexerError(f"{_shown(root)} is not one of the folders. `cbir folders` lists them.")


def add(path: str | Path, patterns: Sequence[str] | None = None) -> Folder:
    """The folder that covers `path`, new or known, with these excludes added to any it has."""
    root = resolved(path)
    patterns = excludes.tidied(patterns or (), root)
    folder = Folder.objects.filter(path=paths.stored(root)).first()
    if not folder:
        _check(root)
        folder = next((known for known in listed() if _covers(known, root)), None)
        if folder and patterns:
            raise IndexerError(f"{_shown(root)} is part of {folder.shown}. Set excludes on that.")
    if not folder:
        with locked():
            folder, _ = Folder.objects.get_or_create(path=paths.stored(root))
    if patterns:
        set_excludes(folder, [*folder.excludes, *patterns])
    request_scan()
    return folder


def set_excludes(folder: Folder, patterns: Sequence[str]) -> None:
    """Photos that the patterns match leave the library at once."""
    folder.excludes = excludes.tidied(patterns, folder.root)
    excluded = excludes.matcher(folder.excludes)
    with locked():
        Folder.objects.filter(id=folder.id).update(excludes=folder.excludes)
    rows = folder.files.values_list("id", "directory", "name").iterator() if patterns else []
    matched = [file for file, *parts in rows if excluded(paths.on_disk("".join(parts)))]
    for chunk in chunks(matched):
        with locked():
            filing.remove(File.objects.filter(id__in=chunk))
    request_scan()


def forget(folder: Folder, *, only_offline: bool = False) -> int:
    """Delete all that is known of its files, and count them. The files themselves stay."""
    files = folder.files.filter(offline=True) if only_offline else folder.files.all()
    count = 0
    while True:
        with locked():
            chunk = dict(files.values_list("id", "photo_id")[:500])
            if not chunk:
                if not only_offline:
                    folder.delete()
                return count
            filing.remove(File.objects.filter(id__in=chunk))
            housekeeping.purge(chunk.values())
        count += len(chunk)


def request_scan() -> None:
    """Ask a running server to scan now."""
    Library.set(next_scan=None)


def resolved(path: str | Path) -> Path:
    try:
        if str(path).strip():
            return Path(path).expanduser().resolve()
    except (OSError, RuntimeError, ValueError):
        pass
    raise IndexerError(f"{str(path)!a:.200} is not a usable path. Give a folder's full path.")


def _shown(root: Path) -> str:
    return paths.shown(paths.stored(root))


def _check(root: Path) -> None:
    if root.is_relative_to(settings.DATA_DIR):
        raise IndexerError(f"{_shown(root)} is in cbir's own data folder. Give a photo folder.")
    try:
        os.scandir(root).close()
    except NotADirectoryError:
        raise IndexerError(f"{_shown(root)} is a file. Give the folder that holds it.") from None
    except PermissionError:
        raise IndexerError(f"{_shown(root)} cannot be read. Give this user read access.") from None
    except OSError:
        raise IndexerError(
            f"There is no folder {_shown(root)}. Check the spelling, and that its drive is mounted."
        ) from None


def _covers(folder: Folder, root: Path) -> bool:
    if not root.is_relative_to(folder.root):
        return False
    inner = root.relative_to(folder.root)
    excluded = excludes.matcher(folder.excludes)(f"{inner.as_posix()}/")
    return not excluded and not any(map(left_out, inner.parts))

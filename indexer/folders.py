"""Adding, listing and forgetting the folders that are searched."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db.models import Value
from django.db.models.functions import Concat

from indexer import excludes, filing, housekeeping, paths
from indexer.catalogue import note_changes
from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.models import File, Folder, Library, Photo, State, locked
from indexer.paths import readable
from indexer.stalls import Stalled, patiently
from indexer.walking import left_out

T = TypeVar("T")


def listed() -> list[Folder]:
    return list(Folder.objects.exclude(path="").order_by("path"))


def find(path: str | Path) -> Folder:
    root = resolved(path)
    if folder := Folder.objects.filter(path=paths.stored(root)).first():
        return folder
    if above := next((known for known in listed() if _covers(known, root)), None):
        raise IndexerError(f"{readable(root)} is part of {above.shown}. Set excludes on that.")
    raise IndexerError(f"{readable(root)} is not one of the folders. `cbir folders` lists them.")


def add(path: str | Path, patterns: Sequence[str] | None = None) -> Folder:
    """The folder that covers `path`, new or known, with these excludes added to any it has."""
    root = resolved(path)
    patterns = excludes.tidied(patterns or (), root)
    folder = Folder.objects.filter(path=paths.stored(root)).first()
    if not folder:
        _check(root)
        folder = next((known for known in listed() if _covers(known, root)), None)
        if folder and patterns:
            raise IndexerError(f"{readable(root)} is part of {folder.shown}. Set excludes on that.")
    with locked():  # so that no scan sees a new folder without its patterns
        if not folder:
            folder, _ = Folder.objects.get_or_create(path=paths.stored(root))
            _absorb(folder)
        if patterns:
            _store_excludes(folder, [*folder.excludes, *patterns])
    if patterns:
        _remove_excluded(folder)
    request_scan()
    return folder


def set_excludes(folder: Folder, patterns: Sequence[str]) -> None:
    """Photos that the patterns match leave the library at once."""
    with locked():
        _store_excludes(folder, patterns)
    _remove_excluded(folder)
    request_scan()


def within(folder: Folder) -> list[Folder]:
    """The other folders inside this one: parts that it leaves out, and that were added anyway."""
    return [other for other in listed() if folder.root in other.root.parents]


def forget(folder: Folder, *, only_offline: bool = False) -> int:
    """Delete all that is known of its files, and count them. The files themselves stay."""
    files = folder.files.filter(offline=True) if only_offline else folder.files.all()
    if not only_offline:
        _purge_departed(folder)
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
    roots = [folder.root for folder in listed()]
    try:
        if str(path).strip():
            given = Path(path).expanduser().absolute()
            if given in roots:  # without touching it, since its share may have stalled
                return given
            return _unless_stalled(given, lambda: _as_known(given.resolve(), roots))
    except (OSError, RuntimeError, ValueError):
        pass
    raise IndexerError(f"{str(path)!a:.200} is not a usable path. Give a folder's full path.")


def _unless_stalled(place: Path, work: Callable[[], T]) -> T:
    try:
        return patiently(place, work)
    except Stalled:
        raise IndexerError(
            f"{readable(place)} is not answering. Reconnect its drive or share, and try again."
        ) from None


def _as_known(root: Path, roots: list[Path]) -> Path:
    """Spelled as the folders are, where the file system takes several spellings."""
    known = [place for each in roots for place in (each, *each.parents)]
    for above in (root, *root.parents):
        for place in (above,) if above in known else known:
            if paths.same(above, place):
                return place / root.relative_to(above)
    return root


def _check(root: Path) -> None:
    if root.is_relative_to(settings.DATA_DIR):
        raise IndexerError(f"{readable(root)} is in cbir's own data folder. Give a photo folder.")
    try:
        _unless_stalled(root, lambda: os.scandir(root).close())
    except NotADirectoryError:
        raise IndexerError(f"{readable(root)} is a file. Give the folder that holds it.") from None
    except PermissionError:
        raise IndexerError(
            f"{readable(root)} cannot be read. Give this user read access."
        ) from None
    except OSError:
        raise IndexerError(
            f"There is no folder {readable(root)}. "
            "Check the spelling, and that its drive is mounted."
        ) from None


def _covers(folder: Folder, root: Path) -> bool:
    if not root.is_relative_to(folder.root):
        return False
    directory = _directory(folder, root)
    excluded = excludes.matcher(folder.excludes)(directory)
    return not excluded and not any(map(left_out, directory.split("/")))


def _directory(folder: Folder, root: Path) -> str:
    return f"{root.relative_to(folder.root).as_posix()}/"


def _absorb(folder: Folder) -> None:
    """Take over the folders that this one covers, with their photos and their patterns."""
    for inner in within(folder):
        if not _covers(folder, inner.root):
            continue
        directory = _directory(folder, inner.root)
        prefix = paths.stored(directory)
        inherited = [excludes.rebased(pattern, directory) for pattern in inner.excludes]
        folder.excludes = excludes.tidied([*inherited, *folder.excludes], folder.root)
        folder.mounts += [prefix + mount for mount in inner.mounts]
        if inner.offline_count:  # or the next scan would take those files for deleted
            folder.mounts.append(prefix)
        folder.save(update_fields=["excludes", "mounts"])
        for photos in chunks(list(inner.files.values_list("photo_id", flat=True))):
            note_changes(photos)
        inner.files.update(folder=folder, directory=Concat(Value(prefix), "directory"))
        inner.delete()


def _store_excludes(folder: Folder, patterns: Sequence[str]) -> None:
    patterns = excludes.tidied(patterns, folder.root)
    added = [pattern for pattern in patterns if pattern not in folder.excludes]
    folder.excludes = patterns
    Folder.objects.filter(id=folder.id).update(excludes=patterns)
    _absorb(folder)
    for inner in within(folder):
        if _matching(inner, added, _directory(folder, inner.root)):
            raise IndexerError(
                f"That would not exclude the photos in {inner.shown}, which is a folder of its "
                "own. Exclude them there first, or forget it."
            )


def _matching(folder: Folder, patterns: Sequence[str], prefix: str = "") -> list[int]:
    """The ids of its files that match."""
    excluded = excludes.matcher(patterns)
    rows = folder.files.values_list("id", "directory", "name").iterator() if patterns else []
    return [file for file, *parts in rows if excluded(prefix + paths.on_disk("".join(parts)))]


def _remove_excluded(folder: Folder) -> None:
    for chunk in chunks(_matching(folder, folder.excludes)):
        with locked():
            filing.remove(File.objects.filter(id__in=chunk))


def _purge_departed(folder: Folder) -> None:
    """Its deleted and excluded photos have no files, and are known by their last paths."""
    others = [inner.shown for inner in within(folder)]
    gone = Photo.with_gone.filter(state=State.GONE).values_list("id", "path")
    ids = [
        photo
        for photo, path in gone.iterator()
        if Path(path).is_relative_to(folder.shown)
        and not any(map(Path(path).is_relative_to, others))
    ]
    for chunk in chunks(ids):
        with locked():
            housekeeping.purge(chunk)

"""Photos that a program adds under its own id. They are kept in the data folder."""

from __future__ import annotations

import re
import secrets
import shutil
from functools import partial
from pathlib import Path

from django.db import transaction

from indexer import filing, housekeeping, jobs, paths, thumbnails
from indexer.catalogue import note_changes
from indexer.chunks import chunks
from indexer.errors import IndexerError
from indexer.models import File, Folder, Photo, locked
from indexer.storage import durably, storage_errors, write_synced

MAX_ID_LENGTH, MAX_NAME_BYTES = 200, 200


def add(external_id: str, name: str, data: bytes) -> tuple[Photo, bool]:
    """The photo, and whether it is new. If the external id is known, its file is replaced."""
    from indexer.decoding import decode

    if not 0 < len(external_id) <= MAX_ID_LENGTH or not external_id.isprintable():
        raise IndexerError(f"An external id is 1 to {MAX_ID_LENGTH} printable characters.")
    decode(data, thumbnails.SIZES["small"])  # so that a bad file cannot replace a good one
    with storage_errors():
        with locked():
            folder, _ = Folder.objects.get_or_create(path="")
        token = secrets.token_hex(16)
        file = File(
            folder=folder,
            directory=f"{token[:2]}/{token}/",
            name=paths.stored(_plain(name)),
            size=len(data),
            modified=0,
        )
        try:
            _write(file.location, data)
            with durably():  # the file that this one replaces is deleted straight after
                created = _catalogue(file, external_id)
        except BaseException:
            shutil.rmtree(file.location.parent, ignore_errors=True)
            raise
    jobs.prioritise([file.photo_id])
    return Photo.objects.get(id=file.photo_id), created


def remove(photo: Photo) -> None:
    if photo.external_id is None:
        raise IndexerError("Only uploads can be removed. Delete this file from its folder instead.")
    with durably(), locked():
        _delete_files(photo)
        filing.settle([photo.id])
        housekeeping.purge([photo.id])


def relocate() -> int:
    """Correct the paths that are shown, after the data folder has moved. Counts the photos."""
    here = f"{Folder(path='').shown}/"
    moved = Photo.objects.filter(files__folder__path="").exclude(path__startswith=here)
    ids = list(moved.values_list("id", flat=True))
    for chunk in chunks(ids):
        with locked():
            filing.settle(chunk)
    return len(ids)


def _catalogue(file: File, external_id: str) -> bool:
    with locked():
        photo = Photo.objects.filter(external_id=external_id).first()
        if photo:
            _delete_files(photo)
            file.photo = photo
        else:
            filing.start_photos([file])
            Photo.objects.filter(id=file.photo_id).update(external_id=external_id)
        file.save()
        filing.settle([file.photo_id])
        jobs.enqueue([file.photo_id])
        note_changes([file.photo_id])
    return photo is None


def _delete_files(photo: Photo) -> None:
    for file in photo.files.select_related("folder"):
        transaction.on_commit(partial(shutil.rmtree, file.location.parent, ignore_errors=True))
        file.delete()


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True)
    write_synced(path, data)  # this may be the only copy


def _plain(name: str) -> str:
    """The end of the given name, made safe to create on any system."""
    name = paths.portable(re.split(r"[/\\]", name)[-1].strip(". "))
    return name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore").strip(". ") or "photo"

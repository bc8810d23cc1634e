"""Which file to hand out for a photo: only one that still shows the picture that was indexed."""

from __future__ import annotations

from pathlib import Path

from indexer import catalogue, thumbnails
from indexer.errors import PhotoChanged, UnreadablePhoto
from indexer.models import File, Job, Photo, Stage


def original(photo: Photo) -> Path:
    """Raises `PhotoOffline`, or `OSError` if the file goes while it is being checked."""
    for file in catalogue.reachable_files(photo):
        is_upload = photo.external_id is not None  # which only cbir writes, having decoded it
        if is_upload or (not file.paired and (_is_untouched(file) or _shows(file, photo))):
            return file.location
    raise PhotoChanged(f"{photo.path} has changed. Try again once it has been indexed anew.")


def _is_untouched(file: File) -> bool:
    status = file.location.stat()
    if (status.st_size, status.st_mtime_ns) != (file.size, file.modified):
        return False
    # A scan takes the new size and time before the glance has read the file.
    return not Job.objects.filter(photo=file.photo_id, stage=Stage.GLANCE).exists()


def _shows(file: File, photo: Photo) -> bool:
    """A new rating or keyword changes the file, and not its picture."""
    from indexer.decoding import opened

    try:
        with thumbnails.decoding, opened(file.location) as picture:
            if picture.digest == photo.digest:  # which decodes nothing
                return True
            return photo.content is not None and picture.content_digest == photo.content.digest
    except UnreadablePhoto:
        return False

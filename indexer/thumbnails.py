"""A cache of JPEGs that any browser shows, named by content. The glance fills the small size."""

from __future__ import annotations

import io
import secrets
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from PIL import Image

from indexer import catalogue, storage
from indexer.errors import PhotoOffline, UnreadablePhoto
from indexer.models import Photo

SIZES = {"small": 512, "large": 2048}  # the long side
LARGE_KEPT_DAYS = 30

decoding = threading.Semaphore(2)  # a page asks for dozens at once, and each may take a gigabyte


def folder(size: str) -> Path:
    return settings.DATA_DIR / "thumbnails" / size


def location(content_digest: str, size: str) -> Path:
    return folder(size) / content_digest[:2] / f"{content_digest}.jpg"


def exists(content_digest: str, size: str) -> bool:
    path = location(content_digest, size)
    return path.is_file() and path.stat().st_size > 0  # a power cut can leave it empty


def thumbnail(photo: Photo, size: str = "small") -> Path:
    """Raises `UnreadablePhoto` or `PhotoOffline` if there is nothing to show."""
    from indexer.decoding import opened

    if photo.content is None:
        raise UnreadablePhoto(photo.error or "This photo has not been read yet. Try again soon.")
    digest = photo.content.digest
    if exists(digest, size):
        return location(digest, size)
    try:
        with decoding, opened(catalogue.original(photo)) as picture:
            # Not `digest`, since the file may have been edited since it was indexed.
            current, image = picture.content_digest, picture.render(SIZES[size])
    except PhotoOffline:
        if exists(digest, "small"):
            return location(digest, "small")
        raise
    return save(current, size, image)


def save(content_digest: str, size: str, image: Image.Image) -> Path:
    image.save(encoded := io.BytesIO(), "JPEG", quality=80)
    path = location(content_digest, size)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(f".{secrets.token_hex(4)}")
    try:
        unfinished.write_bytes(encoded.getbuffer())
        unfinished.replace(path)
    except PermissionError:  # Windows replaces no file that is being sent, but this one will do
        if not exists(content_digest, size):
            raise
    finally:
        unfinished.unlink(missing_ok=True)
    return path


def discard(content_digests: Iterable[str]) -> None:
    for digest in content_digests:
        for size in SIZES:
            storage.discard(location(digest, size))


def expire_large() -> None:
    oldest = time.time() - LARGE_KEPT_DAYS * 86400
    for path in folder("large").glob("*/*.jpg"):
        if path.stat().st_mtime < oldest:
            storage.discard(path)

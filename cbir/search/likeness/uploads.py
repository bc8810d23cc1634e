"""Example pictures that users send. They are kept for a while, and never enter the library."""

from __future__ import annotations

import hashlib
import io
import os
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from cbir.saved.models import SavedSearch
from indexer.errors import UnreadablePhoto
from indexer.storage import discard, storage_errors, when_free, write_synced
from ontology.errors import QueryError

if TYPE_CHECKING:
    from PIL import Image

SIDE = 1024
KEPT_DAYS = 7  # since it was last used
MOST_BYTES = 512 * 2**20  # of all uploads that no saved search names
ID = re.compile(r"\bu[0-9a-f]{20}\b")


def keep(data: bytes) -> str:
    """An id for `like:ID`, the same for the same bytes. Raises `UnreadablePhoto`."""
    upload = f"u{hashlib.sha256(data).hexdigest()[:20]}"
    with suppress(QueryError):
        return locate(upload).stem
    _decoded(data).save(encoded := io.BytesIO(), "PNG", compress_level=1)
    draft = folder() / f"{secrets.token_hex(8)}.draft"
    with storage_errors():
        folder().mkdir(parents=True, exist_ok=True)
        _sweep(MOST_BYTES - encoded.tell())
        write_synced(draft, encoded.getvalue())  # a saved search may have no other copy
        when_free(lambda: draft.replace(folder() / f"{upload}.png"))
    return upload


def locate(upload: str) -> Path:
    """The upload's file, which from now is kept for the full time again."""
    if ID.fullmatch(upload):
        with suppress(FileNotFoundError):
            os.utime(path := folder() / f"{upload}.png")
            return path
    raise QueryError(
        f"The example {upload} has expired or was never uploaded here. Upload the picture again; "
        f"it is kept for {KEPT_DAYS} days after its last use, or while a saved search names it."
    )


def named_in(query: str) -> list[str]:
    """Known by their ids alone, since each language has its own word for `like:`."""
    return ID.findall(query)


def folder() -> Path:
    return settings.DATA_DIR / "examples"


def _decoded(data: bytes) -> Image.Image:
    """As the indexer would see it; and a PNG keeps its transparency, since it may be a sketch."""
    from PIL import Image, ImageOps

    from indexer.decoding import decode

    try:
        image = decode(data, SIDE)
    except UnreadablePhoto as error:
        raise UnreadablePhoto(f"The example picture cannot be used. {error}") from error
    image.info.clear()
    if data.startswith(b"\x89PNG"):
        original = Image.open(io.BytesIO(data), formats=["PNG"])
        if original.mode in ("RGBA", "LA"):
            with suppress(Exception):  # the decoder, too, ignores an orientation it cannot read
                ImageOps.exif_transpose(original, in_place=True)
            alpha = original.getchannel("A")
            if alpha.getextrema()[0] != 255:
                image.putalpha(alpha.resize(image.size, Image.Resampling.BOX))
    return image


def _sweep(room: int) -> None:
    """Delete what has expired, and then the longest unused until the rest fits in `room`."""
    queries = SavedSearch.objects.values_list("q", flat=True)
    saved = {upload for query in queries for upload in named_in(query)}
    files = []
    for path in folder().iterdir():
        with suppress(FileNotFoundError):  # another request is sweeping too
            if path.stem not in saved:
                files.append((path.stat(), path))
    oldest = time.time() - KEPT_DAYS * 86400
    for stat, path in sorted(files, key=lambda file: -file[0].st_mtime):
        room -= stat.st_size
        if room < 0 or stat.st_mtime < oldest:
            discard(path)

"""JPEG files: hashing them without decoding, and decoding those that stop short."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import IO

import numpy as np
from PIL import JpegImagePlugin

from indexer.errors import UnreadablePhoto

MAGIC = b"\xff\xd8\xff"
END = b"\xff\xd9"
START_OF_SCAN, EXIF_OR_XMP, ADOBE, COMMENT = 0xDA, 0xE1, 0xEE, 0xFE
MOST_MISSING = 0.1  # of the rows, in a file that stops short


class Jpeg(JpegImagePlugin.JpegImageFile):
    """Many cameras and downloads leave out the end marker, and viewers show the photo anyway."""

    ran_out = False

    def _read_dpi_from_exif(self) -> None:
        """Pillow does this on opening, where malformed EXIF would make it refuse the picture."""

    def load_read(self, read_bytes: int) -> bytes:
        data = super().load_read(read_bytes)
        if data or self.ran_out:
            return data
        self.ran_out = True
        return END

    def check_complete(self) -> None:
        """Refuse a half-copied file, whose missing rows the decoder has filled with grey."""
        self.load()
        if self.ran_out:
            tail = np.asarray(self)[int(self.height * (1 - MOST_MISSING)) :]
            if tail.min() >= 127 and tail.max() <= 128:
                raise UnreadablePhoto("The file is incomplete. Copy it again from its source.")


def segments(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each marker before the pixels, with all its bytes. It leaves the file just after them."""
    position = file.seek(2)
    while len(head := file.read(4)) == 4 and head[0] == 0xFF:
        marker, length = head[1], int.from_bytes(head[2:])
        if marker in (START_OF_SCAN, 0xFF) or length < 2:
            break
        yield marker, head + file.read(length - 2)
        position = file.tell()
    file.seek(position)


def shapes_pixels(marker: int) -> bool:
    return marker == ADOBE or not (0xE0 <= marker <= 0xEF or marker == COMMENT)


def digests(file: IO[bytes]) -> tuple[bytes, bytes]:
    """Hashes of the whole file and of what decides its pixels, from one pass over it."""
    whole, pixels = hashlib.sha256(), hashlib.sha256()
    for marker, segment in segments(file):
        whole.update(segment)
        if shapes_pixels(marker):
            pixels.update(segment)
    rest = hashlib.sha256()
    while block := file.read(1 << 20):
        rest.update(block)
    whole.update(rest.digest())
    pixels.update(rest.digest())
    return whole.digest(), pixels.digest()

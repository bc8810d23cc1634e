"""Hiding damaged metadata from the decoders that would refuse a sound picture because of it."""

from __future__ import annotations

import io
import zlib
from typing import BinaryIO

from indexer.decoding import jpeg

ADOBE_SEGMENT_BYTES = 16
PNG_MAGIC = b"\x89PNG\r\n\x1a\n"
MAX_BYTES = 256 << 20  # it is done in memory


def mended(file: BinaryIO) -> BinaryIO | None:
    """A copy that is worth another try, if this kind of file has such a fault."""
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        return None
    file.seek(0)
    head = file.read(12)
    if head[4:] in (b"ftypavif", b"ftypavis"):
        return io.BytesIO(head + file.read().replace(b"\0\0Exif", b"\0\0none", 1))
    if head.startswith(jpeg.MAGIC):
        return io.BytesIO(head[:2] + _needed_segments(file) + file.read())
    if head.startswith(PNG_MAGIC):
        file.seek(len(PNG_MAGIC))
        return io.BytesIO(PNG_MAGIC + _sound_chunks(file))
    return None


def _needed_segments(file: BinaryIO) -> bytes:
    """Those that decide a JPEG's pixels, and those that are not parsed until they are asked for."""
    return b"".join(
        segment
        for marker, segment in jpeg.segments(file)
        if jpeg.shapes_pixels(marker) or marker == jpeg.EXIF_OR_XMP
        if marker != jpeg.ADOBE or len(segment) >= ADOBE_SEGMENT_BYTES
    )


def _sound_chunks(file: BinaryIO) -> bytes:
    """The rest of a PNG, without the optional chunks before its pixels whose checksums fail."""
    kept = bytearray()
    while (head := file.read(8))[4:].isalpha() and head[4:] != b"IDAT":
        body, checksum = file.read(min(int.from_bytes(head[:4]), MAX_BYTES)), file.read(4)
        if head[4:5].isupper() or zlib.crc32(head[4:] + body).to_bytes(4) == checksum:
            kept += head + body + checksum
    return bytes(kept) + head + file.read()

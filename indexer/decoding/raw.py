"""Camera RAW files, shown by the preview that the camera put in them."""

from __future__ import annotations

import hashlib
import io
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from PIL import Image
from PIL.ExifTags import IFD

from indexer.formats import RAW_SUFFIXES, check_pixels

TIFF_MAGIC = (b"II*\0", b"MM\0*")
NEARLY_TIFF = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0")  # Olympus and Panasonic
CR3_MAGIC, CR3_BOXES = b"ftypcrx ", (b"CMT1", b"CMT2", b"CMT4")
RAW_TAGS = {0x014A, 0xC612, 0xC640}  # SubIFDs, DNGVersion, Canon's slices
ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}  # LibRaw's numbers → EXIF's
SMALLEST_PREVIEW = 500  # pixels; with less, the sensor's data is developed
END_BYTES = 1 << 17


def exif(file: BinaryIO) -> Image.Exif:
    """The RAW file's own tags, since its preview may have none. Empty if they cannot be found."""
    file.seek(0)
    head = file.read(END_BYTES)
    if head.startswith(NEARLY_TIFF):
        return tiff_header(io.BytesIO(TIFF_MAGIC[head.startswith(b"MM")] + head[4:]))
    if head[4:12] != CR3_MAGIC:
        return tiff_header(file)
    # Canon keeps each directory of tags in a box, as a TIFF file of its own.
    main, *others = (tiff_header(io.BytesIO(head.partition(box)[2])) for box in CR3_BOXES)
    for directory, tags in zip((IFD.Exif, IFD.GPSInfo), others, strict=True):
        with suppress(Exception):
            main.get_ifd(directory).update(tags)
    return main


def tiff_header(file: BinaryIO) -> Image.Exif:
    """The tags of a file laid out as a TIFF, as most RAW files are. Empty for any other."""
    tags = Image.Exif()
    file.seek(0)
    if file.read(4) in TIFF_MAGIC:
        file.seek(0)
        with suppress(Exception):
            tags.load_from_fp(file)
    return tags


def poses_as_tiff(file: BinaryIO, path: Path | None) -> bool:
    """Pillow would open such a file, and show its tiny thumbnail or its raw mosaic."""
    tags = tiff_header(file)
    file.seek(8)
    named = path is not None and path.suffix[1:].lower() in RAW_SUFFIXES
    return bool(tags) and (named or file.read(2) == b"CR" or not RAW_TAGS.isdisjoint(tags))


class Raw:
    """Raises `rawpy.LibRawError` for a file that is not RAW."""

    def __init__(self, file: BinaryIO, path: Path | None) -> None:
        import rawpy

        self._file = file
        file.seek(0)
        # Given a path, LibRaw reads only what it needs; but it takes only names in UTF-8.
        if path and os.fsencode(path) != str(path).encode(errors="replace"):
            path = Path(f"/dev/fd/{file.fileno()}")
        self._raw = rawpy.imread(str(path) if path else file)
        sizes = self._raw.sizes
        self.size: tuple[int, int] = sizes.width, sizes.height
        self.orientation = ORIENTATIONS.get(sizes.flip, 1)

    def close(self) -> None:
        self._raw.close()

    @cached_property
    def preview(self) -> bytes | None:
        """The largest embedded picture as an image file, if it is large enough."""
        import rawpy

        with suppress(rawpy.LibRawError, OSError):
            thumb = self._raw.extract_thumb()
            if isinstance(thumb.data, bytes):
                file = io.BytesIO(thumb.data)
            else:
                Image.fromarray(thumb.data).save(file := io.BytesIO(), "BMP")
            length = max(Image.open(file, formats=["JPEG", "BMP"]).size)
            if length >= min(SMALLEST_PREVIEW, max(self.size) / 2):
                return file.getvalue()
        return None

    def sampled_digest(self, preview: bytes) -> bytes:
        """Of the file's size, its preview and both ends, where its metadata is."""
        size = self._file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(size.to_bytes(8) + preview)
        for start in 0, max(0, size - END_BYTES):
            self._file.seek(start)
            digest.update(self._file.read(END_BYTES))
        return digest.digest()

    def develop(self) -> Image.Image:
        """At half size, and not yet upright, like a preview."""
        check_pixels(*self.size)
        return Image.fromarray(
            self._raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0)
        )

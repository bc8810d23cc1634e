"""One open picture file. Each question about it does only the reading that it needs."""

from __future__ import annotations

import errno
import hashlib
import io
import math
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pillow_heif
from PIL import AvifImagePlugin, ExifTags, Image, PngImagePlugin, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from indexer import formats
from indexer.decoding import colour, jpeg, mending, metadata, raw
from indexer.errors import IndexerError, PhotoOffline, UnreadablePhoto

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = formats.MAX_PIXELS
# Editors leave megabytes of history in a PNG's text, for which Pillow would refuse the picture.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd EXIF, which is everywhere

# Naming them keeps out the formats that Pillow decodes by running another program.
PILLOW_FORMATS = ["PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP"]
NOT_A_PICTURE = (
    "It is not a JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF, BMP or camera RAW picture,"
    " or it is damaged or incomplete."
)
ODD_SAMPLES = {ExifTags.Base.SampleFormat, ExifTags.Base.ExtraSamples}
ODD_TIFF = "It is a damaged TIFF, or of a kind that cannot be read. Save it as 8- or 16-bit RGB."
VAST_PIXELS = 64_000_000  # such pictures take turns, since each may need gigabytes
# A JPEG decodes at a half, a quarter or an eighth, and 4,032 pixels just miss each of our sizes.
NEARLY = 0.95
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


_vast = threading.RLock()


def use_one_thread() -> None:
    """For a process that decodes many pictures side by side."""
    pillow_heif.options.DECODE_THREADS = AvifImagePlugin.DEFAULT_MAX_THREADS = 1


@contextmanager
def opened(source: Path | bytes) -> Iterator[Picture]:
    """Whatever a decoder raises inside this block comes out as an error for users."""
    try:
        with ExitStack() as stack:
            path = source if isinstance(source, Path) else None
            file = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
            stack.enter_context(file)
            picture = Picture(file, path)
            if picture.is_vast:
                stack.enter_context(_vast)
            stack.callback(picture.close)
            yield picture
    except IndexerError:
        raise
    except Exception as error:
        raise _explained(error, source) from error


def _explained(error: Exception, source: Path | bytes) -> IndexerError:
    if isinstance(error, Image.DecompressionBombError):
        return UnreadablePhoto(formats.TOO_MANY_PIXELS)
    if isinstance(error, MemoryError):
        return UnreadablePhoto("There was not enough memory to decode it. Save a smaller copy.")
    if isinstance(error, PermissionError):
        return UnreadablePhoto(formats.FORBIDDEN)
    # Decoders raise OSError too, with no number, or with EINVAL for a seek to a bad offset.
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        return PhotoOffline(f"{source!s:.500} cannot be read: {error.strerror}.")
    if isinstance(error, UnidentifiedImageError):
        return UnreadablePhoto(NOT_A_PICTURE)
    detail = metadata.clean(str(error)) or type(error).__name__
    return UnreadablePhoto(
        f"It is damaged or incomplete ({detail}). Copy it again from its source."
    )


def shrunk(image: Image.Image, side: int) -> Image.Image:
    if max(image.size) <= side:
        return image
    size = _fitted(image.size, side)
    if image.mode == "RGB" and max(image.size) <= 2 * side:
        # As after drafting a JPEG. No pixel is skipped yet, and it takes a third of Pillow's time.
        return Image.fromarray(cv2.resize(np.asarray(image), size))
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = side / max(size)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


class Picture:
    def __init__(self, file: BinaryIO, path: Path | None) -> None:
        formats.check_bytes(file.seek(0, os.SEEK_END))
        self._file = self._encoded = file  # the second becomes a RAW file's preview
        self._raw = _open_raw(file, path) if raw.poses_as_tiff(file, path) else None
        self._header = None if self._raw else _open_image(file)
        if not (self._raw or self._header):
            if ODD_SAMPLES & raw.tiff_header(file).keys():  # LibRaw would take them for a mosaic
                raise UnreadablePhoto(ODD_TIFF)
            self._raw = _open_raw(file, path)
            if not self._raw:
                raise UnreadablePhoto(NOT_A_PICTURE)
        if self._raw and self._raw.preview:
            self._encoded = io.BytesIO(self._raw.preview)
            self._header = _open_image(self._encoded)
        # Drafting a JPEG changes its size, so take that now.
        self._jpeg_size = self._header.size if isinstance(self._header, jpeg.Jpeg) else None

    def close(self) -> None:
        if self._raw:
            self._raw.close()

    @property
    def is_vast(self) -> bool:
        return math.prod(self._header.size if self._header else self.size) > VAST_PIXELS

    @cached_property
    def digest(self) -> str:
        """The same for identical copies, and for nothing else. Nothing is decoded."""
        if self._raw and self._raw.preview:
            return self._raw.sampled_digest(self._raw.preview).hex()
        if self._jpeg_size:
            return self._jpeg_digests[0].hex()
        digest = hashlib.sha256()
        with _position_kept(self._file):
            while block := self._file.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()

    @cached_property
    def content_digest(self) -> str:
        """The same for files that differ only in metadata that does not change how they look."""
        image = self._image
        digest = hashlib.sha256(bytes([self._orientation]) + self._profile)
        if self._jpeg_size:
            digest.update(self._jpeg_digests[1])
        else:
            layout = image.mode, image.size, image.getpalette(None), image.info.get("transparency")
            digest.update(repr(layout).encode())
            for top in range(0, image.height, 256):
                strip = 0, top, image.width, min(top + 256, image.height)
                digest.update(image.crop(strip).tobytes())
        return digest.hexdigest()

    @property
    def size(self) -> tuple[int, int]:
        """Of the whole picture, upright."""
        width, height = self._raw.size if self._raw else self._jpeg_size or self._image.size
        return (height, width) if self._orientation > 4 else (width, height)

    def metadata(self, sidecars: Sequence[Path] = ()) -> metadata.Metadata:
        exif = self._raw and raw.exif(self._file)
        return metadata.read(self._image, exif or self._exif, sidecars)

    def render(self, side: int) -> Image.Image:
        """At most `side` pixels long. Call it once: a JPEG is decoded no larger than needed."""
        image = self._image
        if isinstance(image, jpeg.Jpeg):
            image.draft(None, _fitted(image.size, round(NEARLY * side)))
            image.check_complete()
        image = colour.srgb(shrunk(colour.resizable(image), side), self._profile)
        turn = UPRIGHT.get(self._orientation)
        return image if turn is None else image.transpose(turn)

    @cached_property
    def _image(self) -> Image.Image:
        """Decoded, unless a JPEG: other formats may keep their metadata after their pixels."""
        if self._header is None:
            assert self._raw
            return self._raw.develop()
        if not self._jpeg_size:
            self._header.load()
        return self._header

    @cached_property
    def _jpeg_digests(self) -> tuple[bytes, bytes]:
        with _position_kept(self._encoded):
            return jpeg.digests(self._encoded)

    @cached_property
    def _exif(self) -> Image.Exif:
        image = self._image
        with suppress(Exception):
            return image.getexif()
        return Image.Exif()

    @cached_property
    def _orientation(self) -> int:
        if self._raw:
            return self._raw.orientation
        exif = self._exif
        with suppress(Exception):
            if (orientation := exif.get(ExifTags.Base.Orientation)) in UPRIGHT:
                return int(orientation)
        return 1

    @property
    def _profile(self) -> bytes:
        profile = self._image.info.get("icc_profile")
        return profile if isinstance(profile, bytes) else b""


@contextmanager
def _position_kept(file: BinaryIO) -> Iterator[None]:
    position = file.tell()
    file.seek(0)
    yield
    file.seek(position)


def _open_image(file: BinaryIO) -> Image.Image | None:
    try:
        image = _header_of(file)
    except (UnidentifiedImageError, SyntaxError, ValueError):
        if not (mended := mending.mended(file)):
            return None
        image = _header_of(mended)
    if isinstance(image, TiffImageFile):
        _skip_thumbnail(image)
    formats.check_pixels(*image.size)
    return image


def _header_of(file: BinaryIO) -> Image.Image:
    file.seek(0)
    is_jpeg = file.read(len(jpeg.MAGIC)) == jpeg.MAGIC
    file.seek(0)
    return jpeg.Jpeg(file) if is_jpeg else Image.open(file, formats=PILLOW_FORMATS)


def _skip_thumbnail(tiff: TiffImageFile) -> None:
    """Some scanners put one on the first page."""
    if tiff.tag_v2.get(ExifTags.Base.NewSubfileType) == 1 and tiff.is_animated:
        tiff.seek(1)


def _open_raw(file: BinaryIO, path: Path | None) -> raw.Raw | None:
    import rawpy

    try:
        return raw.Raw(file, path)
    except rawpy.LibRawError:
        return None

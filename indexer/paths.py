"""File names as database text.

A file name is any bytes, and a database takes only Unicode. So bytes that are not UTF-8 are
stored as `%XX`, and `%` itself as `%25`.
"""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

_UNSAFE = re.compile("[%\udc80-\udcff]")
_SYNTAX = re.compile(r'[\x00-\x1f\x7f\ud800-\udfff"*/:<>?\\|]')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)  # of Windows


def stored(path: str | os.PathLike[str]) -> str:
    text = os.fsencode(path).decode(errors="surrogateescape")
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]) & 0xFF:02X}", text)


def on_disk(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))


def shown(text: str) -> str:
    """For people to read: a byte that is not UTF-8 becomes a replacement character."""
    return unquote(text)


def readable(path: str | os.PathLike[str]) -> str:
    """A path as text, even one whose bytes are not UTF-8."""
    return shown(stored(path))


def portable(name: str) -> str:
    """A file's name, without what a header, an archive or any system would take as syntax."""
    name = _SYNTAX.sub("_", name)
    return f"_{name}" if _DEVICE.match(name) else name


def folded(text: str) -> str:
    """Cameras write `.JPG`, and macOS writes an accent apart from its letter."""
    return unicodedata.normalize("NFC", text).lower()


def same(first: Path, second: Path) -> bool:
    """Whether two resolved paths are one, as `pictures` and `Pictures` are on macOS."""
    try:
        alike = folded(str(first)) == folded(str(second))
        return first == second or (alike and first.samefile(second))
    except OSError:
        return False

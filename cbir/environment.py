"""Reading settings. A bad value stops the program with one line that says what would do."""

import os
import sys
from typing import NoReturn
from urllib.parse import urlsplit


def whole_number(name: str, default: int) -> int:
    text = _value(name) or str(default)
    if not (text.isdecimal() and len(text) <= 9 and int(text) > 0):
        _refuse(name, "a whole number, 1 or more")
    return int(text)


def choice(name: str, default: str, *others: str) -> str:
    text = _value(name).lower() or default
    if text not in (default, *others):
        _refuse(name, f"one of {', '.join([default, *others])}")
    return text


def url(name: str, *schemes: str) -> str:
    text = _value(name)
    try:
        usable = urlsplit(text).scheme in schemes and urlsplit(text).port != 0
    except ValueError:
        usable = False
    if text and not usable:
        _refuse(name, f"a URL that starts with {schemes[0]}://, with special characters %-encoded")
    return text


def origin(name: str) -> str:
    """A web address as a browser sends it in `Origin`."""
    text = url(name, "https", "http").lower().rstrip("/")
    parts = urlsplit(text)
    if text and (not parts.hostname or text != f"{parts.scheme}://{parts.netloc}"):
        _refuse(name, "an address without a path, such as https://photos.example.org")
    return text.removesuffix(":443" if parts.scheme == "https" else ":80")


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _value(name: str) -> str:
    return os.environ.get(name, "").strip()


def _refuse(name: str, wanted: str) -> NoReturn:
    sys.exit(f"Error: {name} must be {wanted}.")  # not quoted, since a URL may hold a password

"""Date, camera, place, rating and keywords, from EXIF, IPTC, XMP and XMP sidecars.

Any of them can be malformed in any way. What cannot be understood is left out.
"""

from __future__ import annotations

import logging
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypedDict

from defusedxml import ElementTree
from PIL import Image, ImageFile, IptcImagePlugin
from PIL.ExifTags import GPS, IFD, Base

MAX_TEXT, MAX_KEYWORDS, MAX_SIDECAR_BYTES = 200, 500, 16 << 20
DATE = re.compile(r"(\d{4})[-:/.]?(\d\d)[-:/.]?(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d))?)?")
VAGUE_DATE = re.compile(r"(\d{4})(?:-(\d\d))?")  # XMP allows these, and scans often have no more
XMP_DATES = ("DateTimeOriginal", "DateCreated", "CreateDate")
XMP_KEYWORDS = {  # and what separates the levels, of those that are paths such as "Places|Rome"
    "{http://purl.org/dc/elements/1.1/}subject": None,
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}
IPTC_KEYWORDS, IPTC_DATE = (2, 25), (2, 55)
log = logging.getLogger(__name__)

Facts = Iterator[tuple[str, Any]]


class Metadata(TypedDict):
    taken: datetime | None
    camera: str
    latitude: float | None
    longitude: float | None
    rating: int | None
    keywords: list[str]


def read(image: Image.Image, exif: Image.Exif, sidecars: Sequence[Path]) -> Metadata:
    """Keywords come from every source. For the rest, the first source to speak is believed."""
    sources = [
        *map(_from_sidecar, sidecars),
        _exif_date(exif, Base.DateTimeOriginal),
        _exif_place(exif),
        _from_xmp(image.info.get("xmp") or b""),
        _embedded_xmp(exif),
        _from_iptc(image),
        _exif_date(exif, Base.DateTimeDigitized),
        _from_exif(exif),
    ]
    found: dict[str, Any] = {}
    keywords: dict[str, None] = {}
    for source in sources:
        with suppress(Exception):
            for key, value in source:
                if key == "keyword":
                    keywords[clean(value)] = None
                elif value not in (None, ""):
                    found.setdefault(key, value)
    latitude, longitude = found.get("place", (None, None))
    return Metadata(
        taken=found.get("taken"),
        camera=found.get("camera", ""),
        latitude=latitude,
        longitude=longitude,
        rating=found.get("rating"),
        keywords=list(filter(None, keywords))[:MAX_KEYWORDS],
    )


def clean(value: object) -> str:
    """One short line that any database takes."""
    if isinstance(value, bytes):
        try:
            return clean(value.decode())
        except UnicodeDecodeError:
            return clean(value.decode("cp1252", "replace"))
    if not isinstance(value, str):
        return ""
    words = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", value).split()
    return unicodedata.normalize("NFC", " ".join(words))[:MAX_TEXT]


def _date(value: object) -> datetime | None:
    text = clean(value)
    if vague := VAGUE_DATE.fullmatch(text):
        text = "{}-{}-01".format(*vague.groups("01"))
    if match := DATE.match(text):
        year, month, day, hour, minute, second = map(int, match.groups("0"))
        with suppress(ValueError):
            if 1800 < year < 2200:
                return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    return None


def _camera(make: object, model: object) -> str:
    make, model = clean(make), clean(model)
    brand = make.partition(" ")[0]  # of "NIKON CORPORATION", whose models start with "NIKON"
    return model if model.lower().startswith(brand.lower()) else f"{make} {model}".strip()


def _rating(value: Any) -> int | None:
    with suppress(TypeError, ValueError):
        if -1 <= (stars := float(value)) <= 5:  # -1 marks a rejected photo
            return round(stars)
    return None


def _degrees(parts: Sequence[Any], side: str) -> float:
    """Some receivers write 0/0 for the minutes or seconds that they do not use."""
    used = [(i, part) for i, part in enumerate(parts) if not i or getattr(part, "numerator", True)]
    degrees = sum(float(part) / 60**i for i, part in used)
    return -degrees if side.upper() in ("S", "W") else degrees


def _place(latitude: float, longitude: float) -> tuple[float, float] | None:
    """A receiver without a fix writes zeros."""
    valid = abs(latitude) <= 90 and abs(longitude) <= 180 and math.hypot(latitude, longitude)
    return (latitude, longitude) if valid else None


def _exif_date(exif: Image.Exif, tag: int) -> Facts:
    yield "taken", _date(exif.get_ifd(IFD.Exif).get(tag) or exif.get(tag))


def _exif_place(exif: Image.Exif) -> Facts:
    gps = exif.get_ifd(IFD.GPSInfo)
    latitude = _degrees(gps[GPS.GPSLatitude], clean(gps.get(GPS.GPSLatitudeRef)))
    longitude = _degrees(gps[GPS.GPSLongitude], clean(gps.get(GPS.GPSLongitudeRef)))
    yield "place", _place(latitude, longitude)


def _from_exif(exif: Image.Exif) -> Facts:
    yield "camera", _camera(exif.get(Base.Make), exif.get(Base.Model))
    yield "taken", _date(exif.get(Base.DateTime))
    yield "rating", _rating(exif.get(Base.Rating))
    for keyword in bytes(exif.get(Base.XPKeywords, b"")).decode("utf-16-le").split(";"):
        yield "keyword", keyword


def _from_iptc(image: Image.Image) -> Facts:
    assert isinstance(image, ImageFile.ImageFile)
    fields = IptcImagePlugin.getiptcinfo(image) or {}
    yield "taken", _date(fields.get(IPTC_DATE))
    keywords = fields.get(IPTC_KEYWORDS) or []
    for keyword in [keywords] if isinstance(keywords, bytes) else keywords:
        yield "keyword", keyword


def _embedded_xmp(exif: Image.Exif) -> Facts:
    yield from _from_xmp(bytes(exif.get(Base.XMLPacket, b"")))


def _from_sidecar(path: Path) -> Facts:
    try:
        with path.open("rb") as file:
            yield from _from_xmp(file.read(MAX_SIDECAR_BYTES))
    except Exception as error:
        log.warning("The sidecar %r was not understood: %s", str(path), clean(str(error)))


def _from_xmp(packet: bytes) -> Facts:
    # A packet may be padded with NULs, unless it is UTF-16 and they are half of a character.
    if not (packet := packet if b"\0" in packet[:4] else packet.strip(b"\0\x1a \t\r\n")):
        return
    root = ElementTree.fromstring(packet)
    properties: dict[str, str] = {}
    for element in root.iter():
        if element.tag in XMP_KEYWORDS:
            separator = XMP_KEYWORDS[element.tag]
            for text in element.itertext():
                yield "keyword", text.rpartition(separator)[2] if separator else text
        # A simple property is written either as an element or as an attribute.
        for name, value in [(element.tag, element.text), *element.attrib.items()]:
            if name.startswith("{http://ns.adobe.com/"):
                properties.setdefault(name.partition("}")[2], clean(value))
    yield from (("taken", _date(properties.get(name))) for name in XMP_DATES)
    yield "rating", _rating(properties.get("Rating"))
    yield "camera", _camera(properties.get("Make"), properties.get("Model"))
    if properties.get("GPSLatitude") and properties.get("GPSLongitude"):
        texts = properties["GPSLatitude"], properties["GPSLongitude"]  # such as "48,51.4N"
        yield "place", _place(*(_degrees(t.rstrip("NSEW").split(","), t[-1]) for t in texts))

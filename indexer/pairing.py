"""A RAW file joins the photo of the JPEG that was written with it, and leaves when that goes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from indexer import filing, jobs
from indexer.catalogue import note_changes
from indexer.formats import CAMERA_SUFFIXES, RAW_SUFFIXES, split_suffix
from indexer.models import File, Folder, State, locked
from indexer.stalls import patiently

HEAD_BYTES = 1 << 16  # every kind of camera file has its EXIF near the start
EXIF_DATE = re.compile(rb"(\d{4}):(\d\d):(\d\d) \d\d:\d\d:\d\d")


def partners(names: Iterable[str]) -> dict[str, str]:
    """For each RAW file among these, the JPEG that has its name."""
    parts = {name: split_suffix(name) for name in names}
    developed = {stem: name for name, (stem, suffix) in parts.items() if suffix in CAMERA_SUFFIXES}
    return {
        name: developed[stem]
        for name, (stem, suffix) in parts.items()
        if suffix in RAW_SUFFIXES and stem in developed
    }


def repair(folder: Folder, directory: str, wanted: Mapping[str, str]) -> None:
    """Give each of these RAW files the partner that is named, or none for an empty name.

    Raises `Stalled`.
    """
    places = [(directory, name) for name in (*wanted, *wanted.values())]
    rows = filing.files_at(folder, places).select_related("folder", "photo")
    locations = {file.name: file.location for file in rows}
    pairs = {
        raw: partner
        for raw, partner in wanted.items()
        if {raw, partner} <= locations.keys()
        and patiently(folder.root, partial(_one_shot, locations[raw], locations[partner]))
    }
    with locked():
        files = {file.name: file for file in rows.all()}
        alone, touched = [], []
        for name in wanted.keys() & files:
            raw, partner = files[name], files.get(pairs.get(name, ""))
            if partner and partner.photo.state != State.FAILED:
                File.objects.filter(id=raw.id).update(photo=partner.photo, paired=True, spare=True)
                touched += [raw.photo_id, partner.photo_id]
                if raw.sidecar:
                    jobs.enqueue([partner.photo_id])
            elif raw.paired:
                alone.append(raw)
        filing.separate(alone)
        filing.settle(touched)
        note_changes(touched)


def _one_shot(raw: Path, developed: Path) -> bool:
    """Two cameras may each write an IMG_0001 to one folder, and neither may hide the other."""
    first, second = _days(raw), _days(developed)
    return min((abs(a - b) for a in first for b in second), default=0) <= 1


def _days(path: Path) -> set[int]:
    """Every date in the file's EXIF. No decoder sees the file, since this is not the child."""
    days = set()
    with suppress(OSError), path.open("rb") as file:
        for parts in EXIF_DATE.findall(file.read(HEAD_BYTES)):
            with suppress(ValueError):
                days.add(date(*map(int, parts)).toordinal())
    return days

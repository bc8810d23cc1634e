"""Bringing the catalogue in line with the folders, by size and time alone: no photo is opened.

Network mounts send no events, so this is also how changes are noticed while serving. It compares
without a lock, then looks again under one at the few rows that differ, so scans may overlap.
"""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from indexer import filing, jobs, paths
from indexer.catalogue import note_changes
from indexer.chunks import chunks
from indexer.formats import CAMERA_SUFFIXES, RAW_SUFFIXES, split_suffix
from indexer.models import File, Folder, State, locked
from indexer.walking import Listing, Stamp, Walk

OFFLINE = "It is missing or holds no photos. Connect its drive or share, or forget the folder."

Place = tuple[str, str]  # a directory and a name


class Known(NamedTuple):
    stamp: Stamp
    offline: bool
    paired: bool
    photo: int


@dataclass
class Absences:
    """What one folder no longer shows. They are settled last, when every move has been seen."""

    walk: Walk
    directories: set[str]
    files: list[Place] = field(default_factory=list)
    found_any: bool = False

    def is_offline(self, place: Place) -> bool:
        path = "".join(place)
        above = [path[: end + 1] for end, letter in enumerate(path) if letter == "/"]
        return not self.found_any or not self.walk.unreachable.isdisjoint([path, *above])


def scan(quiet_seconds: float = 0) -> None:
    """Files written in the last `quiet_seconds` may still be arriving, and are left for now."""
    folders = list(Folder.objects.exclude(path=""))
    scanner = Scanner(quiet_seconds)
    absences = []
    for folder in folders:
        elsewhere = [settings.DATA_DIR, *(other.root for other in folders)]
        absences.append(scanner.survey(folder, Walk(folder.root, folder.excludes, elsewhere)))
    for folder, absent in zip(folders, absences, strict=True):
        _settle_absences(folder, absent)
    _find_uploads()


class Scanner:
    def __init__(self, quiet_seconds: float) -> None:
        self._quiet = quiet_seconds * 1e9
        self._last_id = File.objects.aggregate(last=Max("id"))["last"] or 0
        self._departed: dict[tuple[int, int], dict[str, list[int]]] = {}  # by stamp and name

    def survey(self, folder: Folder, walk: Walk) -> Absences:
        absent = Absences(walk, set(folder.files.values_list("directory", flat=True).distinct()))
        for listings in chunks(walk, 50):
            absent.found_any = True
            known = _known(folder, listings)
            differing = {}
            for directory, files in listings:
                absent.directories.discard(directory)
                absent.files += [(directory, name) for name in known[directory].keys() - files]
                for name, stamp in files.items():
                    row = known[directory].get(name)
                    same = row and row.stamp == stamp and not row.offline
                    if not same and abs(time.time_ns() - stamp.modified) >= self._quiet:
                        differing[directory, name] = stamp
            for chunk in chunks(differing.items(), 200):
                self._take_in(folder, dict(chunk))
            _pair(folder, listings, _known(folder, listings) if differing else known)
        return absent

    def _take_in(self, folder: Folder, stamps: Mapping[Place, Stamp]) -> None:
        self._look_for_departures(stamps.values())
        with locked():
            if not Folder.objects.filter(id=folder.id).exists():
                return  # forgotten meanwhile
            rows = {(file.directory, file.name): file for file in _at(folder, stamps)}
            new, touched, reread = [], [], []
            for (directory, name), stamp in stamps.items():
                fields = {"folder": folder, "directory": directory, "name": name, **stamp._asdict()}
                file = rows.get((directory, name)) or self._moved(name, stamp)
                if not file:
                    new.append(File(**fields))
                    continue
                File.objects.filter(id=file.id).update(**fields, offline=False)
                touched.append(file.photo_id)
                if (file.size, file.modified) != stamp[:2] and not file.paired and _shared(file):
                    file.folder = folder
                    filing.separate([file])
                    reread.append(touched[-1])
                # Under another name, equal size and time could be chance, so the bytes decide.
                elif _stamp(file) != stamp or file.name != name:
                    reread.append(file.photo_id)
            filing.start_photos(new)
            File.objects.bulk_create(new)
            filing.settle(touched)
            jobs.enqueue(reread)
            note_changes(touched)

    def _look_for_departures(self, stamps: Iterable[Stamp]) -> None:
        """Find known files of these sizes and times that are no longer where they were."""
        wanted = {stamp[:2] for stamp in stamps} - self._departed.keys()
        sizes, times = {size for size, _ in wanted}, {modified for _, modified in wanted}
        alike = File.objects.filter(size__in=sizes).exclude(folder__path="")
        for file in alike.filter(modified__in=times, id__lte=self._last_id).select_related(
            "folder"
        ):
            if (key := (file.size, file.modified)) in wanted:
                departed = self._departed.setdefault(key, {})
                if not os.path.exists(file.location):  # noqa: PTH110 - never raises
                    departed.setdefault(file.name, []).append(file.id)

    def _moved(self, name: str, stamp: Stamp) -> File | None:
        departed = self._departed.get(stamp[:2], {})
        if name not in departed:
            # A rename, if only one file can be meant. Otherwise its hash will find its photo.
            if len(departed) != 1:
                return None
            [former] = departed
        else:
            former = name
        file = File.objects.filter(id=departed[former].pop()).first()
        if not departed[former]:
            del departed[former]
        return file if file and (former == name or not _shared(file)) else None


def _stamp(file: File) -> Stamp:
    return Stamp(file.size, file.modified, file.sidecar, file.sidecar_modified)


def _shared(file: File) -> bool:
    return File.objects.filter(photo=file.photo_id, paired=False).exclude(id=file.id).exists()


def _at(folder: Folder, places: Iterable[Place]) -> QuerySet[File]:
    names = defaultdict(list)
    for directory, name in places:
        names[directory].append(name)
    each = [Q(folder=folder, directory=d, name__in=names[d]) for d in names]
    return File.objects.filter(Q(*each, _connector=Q.OR)) if each else File.objects.none()


def _known(folder: Folder, listings: list[Listing]) -> dict[str, dict[str, Known]]:
    known: dict[str, dict[str, Known]] = defaultdict(dict)
    rows = folder.files.filter(directory__in=[listing.directory for listing in listings])
    for directory, name, offline, paired, photo, *stamp in rows.values_list(
        "directory", "name", "offline", "paired", "photo_id", *Stamp._fields
    ):
        known[directory][name] = Known(Stamp(*stamp), offline, paired, photo)
    return known


def _pair(folder: Folder, listings: list[Listing], known: Mapping[str, dict[str, Known]]) -> None:
    """A RAW file joins the photo of the JPEG with its name, and leaves when that goes."""
    for directory, files in listings:
        rows = known[directory]
        parts = {name: split_suffix(name) for name in files if name in rows}
        partners = {stem: n for n, (stem, suffix) in parts.items() if suffix in CAMERA_SUFFIXES}
        wrong = {}
        for name, (stem, suffix) in parts.items():
            partner = partners.get(stem, "") if suffix in RAW_SUFFIXES else ""
            row = rows[name]
            if (row.paired and row.photo) != (rows[partner].photo if partner else False):
                wrong[name] = partner
        for chunk in chunks(wrong.items(), 100):
            _repair(folder, directory, dict(chunk))


def _repair(folder: Folder, directory: str, partners: Mapping[str, str]) -> None:
    with locked():
        places = [(directory, name) for name in (*partners, *partners.values())]
        files = {file.name: file for file in _at(folder, places).select_related("folder", "photo")}
        alone, touched = [], []
        for name in partners.keys() & files:
            raw, partner = files[name], files.get(partners[name])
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


def _settle_absences(folder: Folder, absent: Absences) -> None:
    for directories in chunks(absent.directories, 50):
        rows = folder.files.filter(directory__in=directories)
        for directory, name, offline in rows.values_list("directory", "name", "offline"):
            if not (offline and absent.is_offline((directory, name))):
                absent.files.append((directory, name))
    for places in chunks(absent.files, 200):
        offline_places = set(filter(absent.is_offline, places))
        with locked():
            filing.mark_offline(_at(folder, offline_places).filter(offline=False))
            filing.remove(_at(folder, set(places) - offline_places))
    with locked():
        Folder.objects.filter(id=folder.id).update(
            scanned=timezone.now(), problem=_problem(folder, absent)
        )


def _problem(folder: Folder, absent: Absences) -> str:
    if unreadable := absent.walk.unreadable:
        if unreadable == [""] and not os.path.exists(folder.root):  # noqa: PTH110
            return OFFLINE
        more = f" and {len(unreadable) - 1:,} more" if len(unreadable) > 1 else ""
        path = f"{folder.shown}/{paths.shown(unreadable[0])}"
        return f"{path}{more} cannot be read. Give this user read access."
    return "" if absent.found_any or not folder.files.exists() else OFFLINE


def _find_uploads() -> None:
    """Uploads are not scanned, but one that a worker could not reach gets another try."""
    for file in File.objects.filter(folder__path="", offline=True).select_related("folder"):
        if file.location.exists():
            with locked():
                File.objects.filter(id=file.id).update(offline=False)
                filing.settle([file.photo_id])

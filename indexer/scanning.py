"""Bringing the catalogue in line with the folders, by size and time alone: no photo is decoded.

Network mounts send no events, so this is also how changes are noticed while serving. It compares
without a lock, then looks again under one at the few rows that differ, so scans may overlap.
"""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max

from indexer import filing, folders, jobs, pairing
from indexer.absences import Absences
from indexer.catalogue import note_changes
from indexer.chunks import chunks
from indexer.filing import Place
from indexer.models import File, Folder, locked
from indexer.stalls import Stalled, patiently
from indexer.walking import Listing, Stamp, Walk, real_path


class Known(NamedTuple):
    stamp: Stamp
    offline: bool
    paired: bool
    photo: int


def scan(quiet_seconds: float = 0) -> dict[Folder, Walk]:
    """Files written in the last `quiet_seconds` may still be arriving, and are left for now."""
    listed = folders.listed()
    elsewhere = [os.path.realpath(settings.DATA_DIR), *(real_path(each.root) for each in listed)]
    walks = {folder: Walk(folder.root, folder.excludes, elsewhere) for folder in listed}
    absences = {folder: Absences(folder, walk) for folder, walk in walks.items()}
    scanner = Scanner(quiet_seconds)
    for folder, walk in walks.items():
        scanner.survey(folder, walk, absences[folder].note)
    for absent in absences.values():  # last, when every move has been seen
        absent.settle()
    _find_uploads()
    return walks


def peek(walks: Mapping[Folder, Walk], quiet_seconds: float = 0) -> None:
    """Take in the files that have appeared since a scan, for one `stat` of each directory.

    Deletions, and files rewritten in place, are left to the next scan.
    """
    if [(f.id, f.excludes) for f in folders.listed()] == [(f.id, f.excludes) for f in walks]:
        scanner = Scanner(quiet_seconds)
        for folder, walk in walks.items():
            scanner.survey(folder, walk, lambda directory, missing: None)


class Scanner:
    def __init__(self, quiet_seconds: float) -> None:
        self._quiet = quiet_seconds * 1e9
        self._last_id = File.objects.aggregate(last=Max("id"))["last"] or 0
        self._departed: dict[tuple[int, int], dict[str, list[int]]] = {}  # by stamp and name

    def survey(self, folder: Folder, walk: Walk, found: Callable[[str, set[str]], None]) -> None:
        """`found` hears of each directory that has photos, and of the known ones that it lacks."""
        try:
            if not walk.stalled:
                self._survey(folder, walk, found)
        except Stalled:
            walk.give_up()

    def _survey(self, folder: Folder, walk: Walk, found: Callable[[str, set[str]], None]) -> None:
        for listings in walk:
            known = _known(folder, listings)
            differing, returned = {}, []
            for directory, files in listings:
                found(directory, known[directory].keys() - files)
                for name, stamp in files.items():
                    row = known[directory].get(name)
                    if row and row.stamp == stamp:
                        if row.offline:
                            returned.append((directory, name))
                    elif abs(time.time_ns() - stamp.modified) >= self._quiet:
                        differing[directory, name] = stamp
                    else:
                        walk.come_back_to(directory)
            for places in chunks(returned, 200):
                with locked():
                    filing.mark(filing.files_at(folder, places), offline=False)
            for chunk in chunks(differing.items(), 200):
                self._take_in(folder, dict(chunk))
            _pair(folder, listings, _known(folder, listings) if differing else known)

    def _take_in(self, folder: Folder, stamps: Mapping[Place, Stamp]) -> None:
        self._look_for_departures(stamps.values())
        with locked():
            if not Folder.objects.filter(id=folder.id).exists():
                return  # forgotten meanwhile
            rows = {(file.directory, file.name): file for file in filing.files_at(folder, stamps)}
            new, touched, reread, overwritten = [], [], [], []
            for (directory, name), stamp in stamps.items():
                fields = {"folder": folder, "directory": directory, "name": name, **stamp._asdict()}
                file = rows.get((directory, name)) or self._moved(name, stamp)
                if not file:
                    new.append(File(**fields))
                    continue
                File.objects.filter(id=file.id).update(**fields, offline=False)
                touched.append(file.photo_id)
                # Under another name, equal size and time could be chance, so the bytes decide.
                if _stamp(file) != stamp or file.name != name:
                    reread.append(file.photo_id)
                if (file.size, file.modified) != stamp[:2] and not file.paired:
                    if filing.has_copies(file):
                        file.folder = folder
                        filing.separate([file])
                    else:
                        overwritten.append(file.photo_id)
            filing.drop_digests(overwritten)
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
        alike = alike.filter(modified__in=times, id__lte=self._last_id)
        for file in alike.select_related("folder"):
            if (key := (file.size, file.modified)) in wanted:
                departed = self._departed.setdefault(key, {})
                if _has_left(file):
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
        return file if file and (former == name or not filing.has_copies(file)) else None


def _has_left(file: File) -> bool:
    try:
        return not patiently(file.folder.root, partial(os.path.exists, file.location))
    except Stalled:  # its folder may not be the one in hand
        return False


def _stamp(file: File) -> Stamp:
    return Stamp(file.size, file.modified, file.sidecar, file.sidecar_modified)


def _known(folder: Folder, listings: list[Listing]) -> dict[str, dict[str, Known]]:
    known: dict[str, dict[str, Known]] = defaultdict(dict)
    rows = folder.files.filter(directory__in=[listing.directory for listing in listings])
    for directory, name, offline, paired, photo, *stamp in rows.values_list(
        "directory", "name", "offline", "paired", "photo_id", *Stamp._fields
    ):
        known[directory][name] = Known(Stamp(*stamp), offline, paired, photo)
    return known


def _pair(folder: Folder, listings: list[Listing], known: Mapping[str, dict[str, Known]]) -> None:
    for directory, files in listings:
        rows = {name: row for name, row in known[directory].items() if name in files}
        partners = pairing.partners(sorted(rows))
        wrong = {name: "" for name, row in rows.items() if row.paired and name not in partners}
        for name, partner in partners.items():
            if not rows[name].paired or rows[name].photo != rows[partner].photo:
                wrong[name] = partner
        for chunk in chunks(wrong.items(), 100):
            pairing.repair(folder, directory, dict(chunk))


def _find_uploads() -> None:
    """Uploads are not scanned, but one that a worker could not reach gets another try."""
    for file in File.objects.filter(folder__path="", offline=True).select_related("folder"):
        if file.location.exists():
            with locked():
                filing.mark(File.objects.filter(id=file.id), offline=False)

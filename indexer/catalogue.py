"""What the rest of the program reads from the catalogue, and how evidence gets into it."""

from __future__ import annotations

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Subquery

from indexer import paths, sql
from indexer.chunks import chunks
from indexer.errors import PhotoOffline
from indexer.models import (
    SEARCHABLE,
    Change,
    Content,
    Evidence,
    File,
    Folder,
    Job,
    Photo,
    State,
    locked,
)
from indexer.stalls import Stalled, patiently
from indexer.vision.evidence import Findings, merge


class Record(NamedTuple):
    """All that search knows of one photo."""

    id: int
    findings: Findings
    studied: bool
    width: int
    height: int
    taken: datetime | None
    rating: int | None
    camera: str
    keywords: list[str]
    names: list[str]  # of its files
    folders: list[str]  # that they are in, from the root's own name down: "Pictures/2019/Rome"


def records(photo_ids: Iterable[int]) -> Iterator[Record]:
    """The searchable photos among these, in order of id."""
    for chunk in chunks(sorted(set(photo_ids))):
        rows = list(
            Photo.objects.filter(id__in=chunk)
            .order_by("id")
            .values_list(
                *("id", "content_id", "state"),
                *("width", "height", "taken", "rating", "camera", "keywords"),
            )
        )
        evidence = defaultdict(list)
        found = Evidence.objects.filter(content__in=[row[1] for row in rows])
        stored = found.values_list("analyser", "id", "content_id", "findings")
        for *_, content, data in sorted(stored, key=lambda row: (row[0] != "glance", row[1])):
            evidence[content].append(bytes(data))
        names, folders = _places(chunk)
        for photo, content, state, *facts in rows:
            if state in SEARCHABLE and content in evidence:
                findings = merge(map(Findings.from_bytes, evidence[content]))
                places = sorted(names[photo]), sorted(folders[photo])
                yield Record._make((photo, findings, state == State.STUDIED, *facts, *places))


def _places(photo_ids: list[int]) -> tuple[dict[int, set[str]], dict[int, set[str]]]:
    names: dict[int, set[str]] = defaultdict(set)
    folders: dict[int, set[str]] = defaultdict(set)
    for photo, root, directory, name in File.objects.filter(photo__in=photo_ids).values_list(
        "photo_id", "folder__path", "directory", "name"
    ):
        names[photo].add(paths.shown(name))
        if root:
            folders[photo].add(paths.shown(f"{PurePath(root).name}/{directory}".strip("/")))
    return names, folders


def searchable_ids() -> list[int]:
    return sorted(Photo.with_gone.filter(state__in=SEARCHABLE).values_list("id", flat=True))


def status() -> dict[str, int]:
    """Counts of files. Every photo has one main file, so only the spare ones need looking up."""
    states, waiting = _photos_by_state(), Job.objects.filter(offline=False)
    # Subqueries, since SQLite would start a join from its larger side.
    spare = File.objects.filter(spare=True)
    state = Subquery(Photo.with_gone.filter(id=OuterRef("photo")).values("state"))
    states.update(dict(spare.annotate(state=state).values_list("state").annotate(n=Count("*"))))
    spare_waiting = spare.filter(Exists(waiting.filter(photo=OuterRef("photo"))))
    return {
        "photos": states.total() - states[State.GONE],
        "searchable": states[State.GLANCED] + states[State.STUDIED],
        "studied": states[State.STUDIED],
        "pending": waiting.count() + spare_waiting.count() if waiting.exists() else 0,
        "failed": states[State.FAILED],
        "offline": File.objects.filter(offline=True).count(),
    }


def _photos_by_state() -> Counter[str]:
    """Nearly all end up studied, and SQLite counts a whole table far faster than most of one."""
    others = [state.value for state in State if state != State.STUDIED]
    count = f"SELECT COUNT(*) FROM {Photo._meta.db_table}"
    query = f"SELECT ({count})" + f", ({count} WHERE state = %s)" * len(others)
    ((total, *counts),) = sql.rows(query, *others)  # in one statement, so that the counts agree
    return Counter({State.STUDIED: total - sum(counts), **dict(zip(others, counts, strict=True))})


def original(photo: Photo) -> Path:
    """A file of the photo's, whatever it holds by now: its main one if that can be reached."""
    return next(reachable_files(photo)).location


def reachable_files(photo: Photo) -> Iterator[File]:
    """The main one first. Raises `PhotoOffline` if there is none."""
    reached = False
    for file in photo.files.select_related("folder").order_by("spare", "paired")[:20]:
        with suppress(Stalled):  # or a few downloads would hold all of a server's threads
            if patiently(file.folder.root, file.location.is_file):
                reached = True
                yield file
    if not reached:
        raise PhotoOffline(f"{photo.path} cannot be reached. Is its drive or share connected?")


def note_changes(photo_ids: Iterable[int]) -> None:
    Change.objects.bulk_create(Change(photo_id=photo) for photo in set(photo_ids))


def store_evidence(
    found: Mapping[str, Mapping[str, Findings]], versions: Mapping[str, str]
) -> dict[str, int]:
    """Keep findings, given by content digest and analyser. Returns each content's id."""
    Content.objects.bulk_create((Content(digest=d) for d in found), ignore_conflicts=True)
    ids = dict(Content.objects.filter(digest__in=found).values_list("digest", "id"))
    Evidence.objects.bulk_create(
        (
            Evidence(
                content_id=ids[digest],
                analyser=name,
                version=versions.get(name, ""),
                findings=findings.to_bytes(),
            )
            for digest, by_analyser in found.items()
            for name, findings in by_analyser.items()
        ),
        update_conflicts=True,
        unique_fields=["content", "analyser"],
        update_fields=["version", "findings"],
    )
    return ids


@dataclass(frozen=True)
class Analysed:
    """A photo whose evidence was made elsewhere."""

    path: str  # within its folder
    findings: Mapping[str, Findings]  # by analyser, roughest first
    studied: bool = True
    facts: Mapping[str, Any] = field(default_factory=dict)  # fields of Photo: width, taken...


def add_analysed(root: Path, analysed: Iterable[Analysed]) -> list[int]:
    """Put photos in the catalogue without reading their files. Returns their ids."""
    folder, _ = Folder.objects.get_or_create(path=paths.stored(root))
    ids: list[int] = []
    for chunk in chunks(analysed):
        entries = {secrets.token_hex(16): entry for entry in chunk}
        with locked():
            contents = store_evidence({d: entry.findings for d, entry in entries.items()}, {})
            files = [
                _unread_file(folder, entry, digest, contents[digest])
                for digest, entry in entries.items()
            ]
            photos = Photo.objects.bulk_create(file.photo for file in files)
            File.objects.bulk_create(files)
            note_changes(photo.id for photo in photos)
        ids += [photo.id for photo in photos]
    return ids


def _unread_file(folder: Folder, entry: Analysed, digest: str, content_id: int) -> File:
    directory, slash, name = paths.stored(entry.path).rpartition("/")
    photo = Photo(
        state=State.STUDIED if entry.studied else State.GLANCED,
        name=paths.shown(name),
        path=paths.shown(f"{folder.path}/{directory}{slash}{name}"),
        digest=digest,
        content_id=content_id,
        **{"width": 640, "height": 480, **entry.facts},
    )
    return File(
        folder=folder, directory=directory + slash, name=name, photo=photo, size=0, modified=0
    )

"""Keeping photos in step with their files. Write under `locked()`, and give short lists."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet
from django.utils import timezone

from indexer import jobs, paths
from indexer.catalogue import note_changes
from indexer.models import File, Folder, Job, Photo, State

Place = tuple[str, str]  # a directory and a name


def files_at(folder: Folder, places: Iterable[Place]) -> QuerySet[File]:
    names = defaultdict(list)
    for directory, name in places:
        names[directory].append(name)
    each = [Q(folder=folder, directory=d, name__in=names[d]) for d in names]
    return File.objects.filter(Q(*each, _connector=Q.OR)) if each else File.objects.none()


def start_photos(files: Collection[File]) -> None:
    """Make each file the only one of a new photo that waits to be read. The caller saves them."""
    photos = Photo.objects.bulk_create(
        Photo(name=paths.shown(file.name), path=_shown(file.folder, file.directory, file.name))
        for file in files
    )
    for file, photo in zip(files, photos, strict=True):
        file.photo, file.spare, file.paired = photo, False, False
    Job.objects.bulk_create(Job(photo=photo) for photo in photos)


def has_copies(file: File) -> bool:
    return File.objects.filter(photo=file.photo_id, paired=False).exclude(id=file.id).exists()


def separate(files: Collection[File]) -> None:
    """These no longer hold the same picture as the other files of their photos."""
    former = [file.photo_id for file in files]
    start_photos(files)
    File.objects.bulk_update(files, ["photo", "spare", "paired"])
    settle([*former, *(file.photo_id for file in files)])


def drop_digests(photo_ids: Collection[int]) -> None:
    """These photos' files hold other bytes now, so no file may join them for having the old."""
    Photo.objects.filter(id__in=photo_ids).update(digest="")


def merge(keeper: Photo, others: Collection[int]) -> None:
    """The others turned out to be the same photo, whose id is the one that lasts."""
    files = File.objects.filter(photo__in=others)
    reread = keeper.state == State.GONE or files.exclude(sidecar="").exists()
    files.update(photo=keeper, spare=True)
    note_changes([keeper.id, *others])
    Photo.with_gone.filter(id__in=others).delete()
    if keeper.state == State.GONE:
        Photo.with_gone.filter(id=keeper.id).update(state=State.PENDING, gone_since=None)
    if keeper.state == State.GONE or keeper.offline:
        settle([keeper.id])
    if reread:
        jobs.enqueue([keeper.id])


def fail(photo_id: int, reason: str) -> None:
    """Only the main file was read. If it has copies, it fails alone and they get their turn."""
    main = File.objects.filter(photo=photo_id, spare=False).select_related("folder").first()
    if main and has_copies(main):
        separate([main])
        jobs.enqueue([photo_id])
        note_changes([photo_id])
        photo_id = main.photo_id
    Photo.objects.filter(id=photo_id).update(state=State.FAILED, error=reason, digest="")
    Job.objects.filter(photo=photo_id).delete()
    note_changes([photo_id])
    # A RAW file may well be sound when the JPEG beside it is not.
    separate(list(File.objects.filter(photo=photo_id, paired=True).select_related("folder")))


def mark(files: QuerySet[File], *, offline: bool) -> None:
    photos = list(files.values_list("photo_id", flat=True))
    files.update(offline=offline)
    settle(photos)


def remove(files: QuerySet[File]) -> None:
    photos = list(files.values_list("photo_id", flat=True))
    described = list(files.exclude(sidecar="").values_list("photo_id", flat=True))
    files.delete()
    settle(photos)
    jobs.enqueue(described)
    note_changes(photos)


def settle(photo_ids: Iterable[int]) -> None:
    """Choose each photo's main file after its files have changed, or retire it if it has none."""
    photos = Photo.objects.only("name", "path", "offline").in_bulk(set(photo_ids))
    candidates = defaultdict(list)
    for row in File.objects.filter(photo__in=photos).values_list(
        "photo_id", "paired", "offline", "spare", "id", "folder_id", "directory", "name"
    ):
        candidates[row[0]].append(row[1:])  # which sorts the best first
    _retire(photos.keys() - candidates.keys())

    folders = Folder.objects.in_bulk()
    flipped = defaultdict(list)
    for photo_id, rows in candidates.items():
        photo = photos[photo_id]
        _, offline, spare, main, folder, directory, name = min(rows)
        if spare:
            File.objects.filter(photo=photo, spare=False).update(spare=True)
            File.objects.filter(id=main).update(spare=False)
        if (path := _shown(folders[folder], directory, name)) != photo.path:
            Photo.objects.filter(id=photo_id).update(name=paths.shown(name), path=path)
        if offline != photo.offline:
            flipped[offline].append(photo_id)
    for offline, ids in flipped.items():
        Photo.objects.filter(id__in=ids).update(offline=offline)
        Job.objects.filter(photo__in=ids).update(offline=offline)


def _retire(photo_ids: Collection[int]) -> None:
    if photo_ids:
        photos = Photo.objects.filter(id__in=photo_ids)
        photos.filter(content=None).delete()
        photos.update(state=State.GONE, gone_since=timezone.now())
        Job.objects.filter(photo__in=photo_ids).delete()
        note_changes(photo_ids)


def _shown(folder: Folder, directory: str, name: str) -> str:
    return f"{folder.shown.rstrip('/')}/{paths.shown(directory + name)}"

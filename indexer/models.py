"""The catalogue: folders hold files, files hold photos, photos have content, content has evidence.

Beside it is the queue of work. Writers take `locked()`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.db import models, transaction

from indexer import paths


class Folder(models.Model):
    """A root that is searched for photos. The one with an empty path holds the uploads."""

    path = models.TextField(unique=True)  # absolute; see `indexer.paths`
    excludes = models.JSONField(default=list)  # patterns, as in .gitignore
    mounts = models.JSONField(default=list)  # directories in it where a drive or share was seen
    scanned = models.DateTimeField(null=True)
    problem = models.TextField(default="")  # why all or part of it could not be read

    @cached_property
    def root(self) -> Path:
        return Path(paths.on_disk(self.path)) if self.path else settings.DATA_DIR / "uploads"

    @cached_property
    def shown(self) -> str:
        return paths.readable(self.root)

    @property
    def file_count(self) -> int:
        return self.files.count()

    @property
    def offline_count(self) -> int:
        return self.files.filter(offline=True).count()


class Content(models.Model):
    """One picture's pixels, whatever metadata surrounds them. It is analysed once."""

    digest = models.CharField(max_length=64, unique=True)


class Evidence(models.Model):
    """One analyser's `Findings`."""

    content = models.ForeignKey(Content, models.CASCADE, related_name="evidence", db_index=False)
    analyser = models.CharField(max_length=40)
    version = models.CharField(max_length=200)
    findings = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content", "analyser"], name="one_finding")]


class State(models.TextChoices):
    PENDING = "pending"
    GLANCED = "glanced"
    STUDIED = "studied"
    FAILED = "failed"
    GONE = "gone"  # its last file was deleted; kept for a while, in case it turns up again


SEARCHABLE = (State.GLANCED, State.STUDIED)


class ListedPhotos(models.Manager["Photo"]):
    def get_queryset(self) -> models.QuerySet[Photo]:
        return super().get_queryset().exclude(state=State.GONE)


class Photo(models.Model):
    """One search result. Identical copies share it, and its id survives moves and reindexing."""

    state = models.CharField(max_length=10, choices=State, default=State.PENDING, db_index=True)
    error = models.TextField(default="")
    name = models.TextField()  # of its main file, for people to read
    path = models.TextField()  # likewise; open `catalogue.original(photo)` instead
    offline = models.BooleanField(default=False)
    gone_since = models.DateTimeField(null=True)
    external_id = models.CharField(max_length=200, null=True, unique=True)  # of an upload

    digest = models.CharField(max_length=64, default="", db_index=True)  # of the whole file
    content = models.ForeignKey(Content, models.PROTECT, null=True, related_name="photos")
    width = models.PositiveIntegerField(default=0)  # upright
    height = models.PositiveIntegerField(default=0)
    taken = models.DateTimeField(null=True)  # what the camera's clock showed, labelled as UTC
    camera = models.TextField(default="")
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    rating = models.SmallIntegerField(null=True)
    keywords = models.JSONField(default=list)

    objects = ListedPhotos()
    with_gone = models.Manager()


class File(models.Model):
    folder = models.ForeignKey(Folder, models.CASCADE, related_name="files", db_index=False)
    directory = models.TextField()  # within the folder: empty, or ending in a slash
    name = models.TextField()
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="files", db_index=False)
    size = models.BigIntegerField()
    modified = models.BigIntegerField()  # in nanoseconds
    sidecar = models.TextField(default="")  # the name of the XMP file beside it
    sidecar_modified = models.BigIntegerField(default=0)
    paired = models.BooleanField(default=False)  # a RAW file beside its JPEG, which stands for it
    spare = models.BooleanField(default=False)  # any but its photo's main file
    offline = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["folder", "directory", "name"], name="one_file_a_path")
        ]
        indexes = [
            models.Index(fields=["photo", "spare"], name="files_of_photo"),
            models.Index(fields=["size", "modified"], name="files_by_stamp"),
            # With `spare` among its fields, or SQLite would rather read all of `files_of_photo`.
            models.Index(
                fields=["photo", "spare"], condition=models.Q(spare=True), name="spare_files"
            ),
            models.Index(fields=["folder"], condition=models.Q(offline=True), name="offline_files"),
        ]

    @property
    def location(self) -> Path:
        return self.folder.root / paths.on_disk(self.directory + self.name)


class Change(models.Model):
    """The log that search indexes follow. Writers hold `locked()`, so ids are in commit order."""

    photo_id = models.BigIntegerField()
    noted = models.DateTimeField(auto_now_add=True)  # also tells this log from another's


class Stage(models.IntegerChoices):
    GLANCE = 1
    STUDY = 2


class Lease(models.Model):
    """One process's claim on a batch of jobs."""

    machine = models.TextField()
    pid = models.BigIntegerField()
    born = models.FloatField()  # when that process started, since pids are reused
    expires = models.DateTimeField()
    preparing = models.BooleanField(default=False)  # it is waiting for models to be downloaded


class Job(models.Model):
    """A photo that has to be brought up to date. The row is deleted when it is."""

    photo = models.OneToOneField(Photo, models.CASCADE, primary_key=True, related_name="job")
    stage = models.SmallIntegerField(choices=Stage, default=Stage.GLANCE)
    rank = models.BigIntegerField(default=0)  # the lowest goes first
    redo = models.TextField(default="")  # analysers to run even where their evidence is current
    lease = models.ForeignKey(
        Lease, models.SET_NULL, null=True, related_name="jobs", db_index=False
    )
    offline = models.BooleanField(default=False)  # it waits for its file to come back
    suspect = models.BooleanField(default=False)  # runs alone: its batch crashed, or it is vast
    attempts = models.SmallIntegerField(default=0)  # crashes while it ran alone

    class Meta:
        indexes = [
            models.Index(
                fields=["stage", "rank", "photo"], condition=models.Q(offline=False), name="queue"
            ),
            models.Index(fields=["lease"], condition=models.Q(lease__isnull=False), name="leased"),
        ]


class Library(models.Model):
    """The one row that holds what all indexers share."""

    paused = models.BooleanField(default=False)
    problem = models.TextField(default="")  # what is keeping the indexer from working
    next_scan = models.DateTimeField(null=True)  # null: at once
    versions = models.JSONField(default=dict)  # of the analysers that work was last queued for
    pace = models.JSONField(default=dict)  # recent seconds a photo, by stage

    @classmethod
    def get(cls) -> Library:
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def set(cls, **fields: object) -> None:
        if not cls.objects.filter(pk=1, **fields).exists():
            with locked():
                cls.objects.update(**fields)


@contextmanager
def locked() -> Iterator[Library]:
    """A transaction that has the catalogue to itself, on PostgreSQL as on SQLite. Keep it short."""
    with transaction.atomic():
        yield Library.objects.select_for_update().get_or_create(pk=1)[0]

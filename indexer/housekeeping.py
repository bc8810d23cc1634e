"""Deleting what no photo needs any more."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from indexer import thumbnails
from indexer.chunks import chunks
from indexer.models import Change, Content, Evidence, Photo, State, locked

# A deleted photo that turns up again within this time gets back its id and its evidence.
GRACE = timedelta(days=30)


def purge(photo_ids: Iterable[int]) -> None:
    """Delete the photos among these that have no files. Call it under `locked()`."""
    photos = Photo.with_gone.filter(id__in=list(photo_ids), state=State.GONE)
    contents = list(photos.values_list("content_id", flat=True))
    photos.delete()
    drop_unused(contents)


def drop_unused(content_ids: Iterable[int | None]) -> None:
    """Delete the contents among these that no photo has. Call it under `locked()`."""
    candidates = Content.objects.filter(id__in=list(filter(None, content_ids)), photos=None)
    if unused := dict(candidates.values_list("id", "digest")):
        Evidence.objects.filter(content__in=unused).delete()
        Content.objects.filter(id__in=unused).delete()
        transaction.on_commit(lambda: thumbnails.discard(unused.values()))


def tidy() -> None:
    expired = Photo.with_gone.filter(state=State.GONE, gone_since__lt=timezone.now() - GRACE)
    for chunk in chunks(list(expired.values_list("id", flat=True))):
        with locked():
            purge(chunk)
    _shorten_log()
    thumbnails.expire_large()


def _shorten_log() -> None:
    """The newest of the old changes stays, since it may be the place that an index has reached."""
    old = Change.objects.filter(noted__lt=timezone.now() - GRACE)
    if last := old.order_by("id").last():
        with locked():
            Change.objects.filter(id__lt=last.id).delete()

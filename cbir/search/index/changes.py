"""Read the catalogue's log of changes. Any number of indexes follow it, each at its own pace."""

from __future__ import annotations

from cbir.search.index.manifest import Position
from indexer.models import Change


def latest() -> Position:
    return _position(Change.objects.order_by("id").last())


def reaches(position: Position) -> bool:
    """Whether this is the log that the position is in, and still holds every change since."""
    return position == _position(Change.objects.filter(id__gte=position.id).order_by("id").first())


def after(position: Position, most: int) -> tuple[list[int], Position]:
    """The photos of the next changes, and the position after those."""
    batch = list(Change.objects.filter(id__gt=position.id).order_by("id")[:most])
    return [change.photo_id for change in batch], _position(batch[-1]) if batch else position


def count_after(position: Position) -> int:
    return Change.objects.filter(id__gt=position.id).count()


def _position(change: Change | None) -> Position:
    return Position(change.id, change.noted.isoformat()) if change else Position()

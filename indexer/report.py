"""The state of the library, in words for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from indexer import catalogue, folders
from indexer.models import Photo, State
from indexer.progress import backlog


def printable(text: str) -> str:
    """A file name must not be able to move the cursor or start a line."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def summary() -> Iterator[str]:
    counts, work = catalogue.status(), backlog()
    if not counts["photos"]:
        yield "There are no photos yet. Add some with `cbir index FOLDER`."
    else:
        files = counts.pop("photos")
        parts = [f"{n:,} {state}" for state, n in counts.items() if n or state == "searchable"]
        yield f"{files:,} {'file' if files == 1 else 'files'}: {', '.join(parts)}."
    if work["paused"]:
        yield "Indexing is paused."
    elif work["to_study"] and not work["working"]:
        yield "To finish indexing, run `cbir index` or `cbir serve`."
    elif seconds := work["seconds_left"]:
        yield f"Indexing has about {_duration(seconds)} left."
    if work["problem"]:
        yield printable(work["problem"])
    for folder in folders.listed():
        if folder.problem:
            yield printable(f"{folder.shown}: {folder.problem}")


def failures() -> dict[int, str]:
    failed = Photo.objects.filter(state=State.FAILED).order_by("path")
    rows = failed.values_list("id", "path", "error")
    return {photo: printable(f"{path}: {error}") for photo, path, error in rows}


def _duration(seconds: int) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * length:
            return f"{round(seconds / length)} {unit}"
    return "a minute"

"""A search's whole result as one download, streamed so that its size does not matter."""

from __future__ import annotations

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import PurePath
from typing import Any
from zipfile import ZipFile, ZipInfo

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from cbir import search
from cbir.api.access import Viewers
from cbir.api.images import download_name
from cbir.api.inputs import Ranking
from indexer import downloads
from indexer.chunks import chunks
from indexer.errors import PhotoOffline
from indexer.models import SEARCHABLE, Photo

COLUMNS = (
    *("id", "name", "path", "external_id", "width", "height", "taken"),
    *("camera", "latitude", "longitude", "rating", "keywords"),
)
LEFT_OUT = "left-out.txt"


class CsvView(APIView):
    permission_classes = [Viewers]

    @extend_schema(
        operation_id="export_csv", parameters=[Ranking], responses={(200, "text/csv"): str}
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """Every result of a search, one to a row."""
        rows = Photo.objects.values_list(*COLUMNS, "state", named=True)  # quicker than models
        return _download(_table(_results(request, rows)), "photos.csv", "text/csv; charset=utf-8")


class ZipView(APIView):
    permission_classes = [Viewers]

    @extend_schema(
        operation_id="export_zip",
        parameters=[Ranking],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """The original of every result. `left-out.txt` names any that are offline or changed."""
        photos = (photo for photo, _ in _results(request, Photo.objects.all()))
        return _download(_archive(photos), "photos.zip", "application/zip")


def _results(request: Request, photos: QuerySet[Photo, Any]) -> Iterator[tuple[Any, float]]:
    # Not a generator, so that a bad query is refused before the download starts.
    asked = Ranking.asked_in(request)
    matches = search.all_matches(asked.pop("q"), **asked)
    return _scored(zip(matches.photo_ids, matches.scores.tolist(), strict=True), photos)


def _scored(
    scores: Iterable[tuple[int, float]], photos: QuerySet[Photo, Any]
) -> Iterator[tuple[Any, float]]:
    for chunk in chunks(scores):
        found = {photo.id: photo for photo in photos.filter(id__in=[id for id, _ in chunk])}
        for id, score in chunk:
            if id in found and found[id].state in SEARCHABLE:
                yield found[id], score


def _download(content: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(content, content_type=content_type, headers=headers)


def _table(results: Iterable[tuple[Any, float]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _rows([[*COLUMNS, "score"]])  # without the mark, Excel garbles accents
    for chunk in chunks(results):
        yield _rows(
            [*(_cell(getattr(photo, column)) for column in COLUMNS), round(score, 4)]
            for photo, score in chunk
        )


def _rows(rows: Iterable[Iterable[Any]]) -> bytes:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode()


def _cell(value: Any) -> Any:
    match value:
        case list():
            return _cell(", ".join(value))
        case datetime():
            return value.replace(tzinfo=None).isoformat(" ", "seconds")
        case str() if value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"  # or a spreadsheet would run it as a formula
    return value


class _Pipe(io.RawIOBase):
    """Holds what ZipFile writes until it is taken."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        data, self.parts = b"".join(self.parts), []
        return data


def _archive(photos: Iterable[Photo]) -> Iterator[bytes]:
    pipe, taken, left_out = _Pipe(), {LEFT_OUT}, []
    with ZipFile(pipe, "w") as archive:  # stored: photos are compressed already
        for photo in photos:
            try:
                path = downloads.original(photo)
                name = _unused(download_name(path), photo.id, taken)
                entry = ZipInfo.from_file(path, name, strict_timestamps=False)
                entry.external_attr = 0o100644 << 16
                source = path.open("rb")
            except (PhotoOffline, OSError):
                left_out.append(f"{photo.path}\n")
                continue
            with source, archive.open(entry, "w") as target:
                while block := source.read(2**19):
                    target.write(block)
                    yield pipe.take()
        if left_out:
            heading = "These could not be reached, or have changed since they were indexed:\n"
            archive.writestr(LEFT_OUT, "".join([heading, *left_out]))
    yield pipe.take()


def _unused(name: str, photo_id: int, taken: set[str]) -> str:
    """Cameras reuse names, and many file systems ignore case."""
    while name.casefold() in taken:
        name = f"{PurePath(name).stem} ({photo_id}){PurePath(name).suffix}"
    taken.add(name.casefold())
    return name

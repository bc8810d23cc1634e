"""Time every feature, through each interface, on the library in CBIR_DATA_DIR.

Each is tried on five different inputs. The columns are the first time, which includes loading
whatever the feature needs, and the median.
"""

from __future__ import annotations

import io
import shutil
from collections.abc import Callable, Iterable
from statistics import median
from typing import Any

import click
from django.conf import settings
from PIL import Image, ImageDraw

from benchmarks.command import cbir
from benchmarks.serving import Server, serving
from benchmarks.stopwatch import seconds
from indexer import catalogue
from indexer.models import Photo

WORDS = "horse", "pizza", "animal", "beach", "vehicle"
SENTENCES = {
    "Word": WORDS,
    "Count": ("2 dogs", "at least 3 cars", "exactly 1 boat", "4 chairs", "at most 1 kite and sky"),
    "Count of people": ("2 people", "a crowd", "at least 5 people", "1 person", "3 faces"),
    "Colour and place": (
        *("red car in the left half", "blue sky", "white dog", "boat in the centre"),
        "large green tree",
    ),
    "Relation": (
        *("sky above water", "person on horse", "dog near person", "cup on table"),
        "boat surrounded by water",
    ),
    "Metadata": ("taken in 2019", "name:123", "folder:2011 dog", "taken in May", "rating:5"),
    "Phrase": ("wedding party", "breakfast", "camping trip", "graffiti", "rush hour"),
}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def api() -> None:
    """Over HTTP."""
    with serving("--no-indexing") as server:
        click.echo(f"Ready in {server.seconds_to_start:.1f} s")
        _searching(server)
        click.echo(f"Resident after sentences: {server.resident_gigabytes():.2f} GB")
        _pictures(server)
        _administration(server)
        click.echo(f"Resident after everything: {server.resident_gigabytes():.2f} GB")


@main.command()
def commands() -> None:
    """As whole processes."""
    _report("cbir --help", cbir, ["--help"] * 5)
    _report("cbir status", cbir, ["status"] * 5)
    _report("cbir search", lambda query: cbir("search", query), SENTENCES["Relation"])
    _report("cbir search --like", lambda path: cbir("search", "--like", path), _files())
    stored = (path for path in settings.DATA_DIR.rglob("*") if "thumbnails" not in path.parts)
    size = sum(path.stat().st_size for path in stored) / catalogue.status()["searchable"]
    click.echo(f"Stored, thumbnails aside: {size / 1000:.1f} kB a photo")


@main.command()
def browser() -> None:
    """In Chromium, from asking for a page until its content is there."""
    from playwright.sync_api import sync_playwright

    with serving("--no-indexing") as server, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = chromium.new_page(base_url=server.url)
        page.goto(cbir("account", "link"))

        def visit(path: str, content: str) -> None:
            page.goto(path)
            page.wait_for_selector(content, state="attached")

        _report("Home page", lambda _: visit("/", "main a img"), WORDS)
        _report("Results page", lambda word: visit(f"/?q={word}", "[role=group] a img"), WORDS)


def _searching(server: Server) -> None:
    for kind, queries in SENTENCES.items():
        _report(kind, server.search, queries)
    options: dict[str, dict[str, Any]] = {
        "Facets": {"facets": True},
        "Explanations": {"explain": True},
        "Sorted by date": {"sort": "newest"},
        "No cut-off": {"min_score": 0},
    }
    for name, given in options.items():
        _report(name, lambda word, given=given: server.search(word, **given), WORDS)
    middle = server.search("person")["count"] // 2
    _report("A deep page", lambda n: server.search("person", offset=middle + 50 * n), range(5))
    _report("Completion", lambda q: server.get("complete/", q=q), ["d", "ca", "sky ab", "2 ", "b"])
    _report("Overview", lambda _: server.get("overview/"), range(5))
    _report("CSV of a word", lambda word: server.get("search/export.csv", q=word), WORDS[:2])


def _pictures(server: Server) -> None:
    def upload(image: bytes, query: str = "") -> None:
        example = server.send("POST", "examples/", files={"image": image}).json()["id"]
        server.search(f"like:{example} {query}")

    def teach(photo: int) -> None:
        mark = {"example": str(photo)}
        server.send("POST", "taught/benchmark/examples/", json={"examples": [mark]})
        server.search("benchmark")

    ids = [photo.id for photo in _real_photos()]
    for name, rest in {
        "Like a library photo": "",
        "Like it, with a word": "and outdoors",
        "Like it in colour": "by:colour",
        "Like a region": "region:0.25,0.25,0.75,0.75",
        "The same object": "by:object",
        "The same shape": "by:shape",
    }.items():
        _report(name, lambda photo, rest=rest: server.search(f"like:{photo} {rest}"), ids)
    _report("Like an upload", upload, [catalogue.original(p).read_bytes() for p in _real_photos()])
    _report("Like a sketch", lambda image: upload(image, "by:layout"), map(_sketch, range(5)))
    _report("Teach, then search", teach, ids)
    _report("Proposals", lambda _: server.get("taught/benchmark/proposals/"), range(5))
    server.send("DELETE", "taught/benchmark/")
    _report("A page of duplicates", lambda _: server.get("duplicates/"), range(2))


def _administration(server: Server) -> None:
    _report("A photo's details", lambda p: server.get(f"photos/{p.id}/"), _real_photos())
    for name, path in {
        "Status": "status/",
        "Folders": "folders/",
        "Failed files": "photos/?state=failed",
        "Ontology browser": "words/",
    }.items():
        _report(name, server.get, [path] * 5)


def _real_photos() -> list[Photo]:
    """The first are those that the library was grown from, and have files."""
    return list(Photo.objects.order_by("id")[:5])


def _files() -> list[str]:
    return [str(catalogue.original(photo)) for photo in _real_photos()]


def _sketch(number: int) -> bytes:
    image, file = Image.new("RGB", (128, 96), "skyblue"), io.BytesIO()
    ImageDraw.Draw(image).rectangle((0, 20 + 12 * number, 128, 96), "green")
    image.save(file, "PNG")
    return file.getvalue()


def _report(name: str, work: Callable[..., object], inputs: Iterable[object]) -> None:
    times = [1000 * seconds(work, each) for each in inputs]
    click.echo(f"{name:24}{times[0]:8.0f} ms{median(times):8.0f} ms")


if __name__ == "__main__":
    main()

"""Eight clients search the library in CBIR_DATA_DIR, first alone and then while FOLDER is indexed.

FOLDER must hold photos that are new to the library, and enough to keep the indexer busy. They
are added to it, so use a library that is kept for benchmarks.
"""

from __future__ import annotations

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np

from benchmarks.features import SENTENCES
from benchmarks.labelled import FOLDER
from benchmarks.serving import Client, Server, serving
from benchmarks.stopwatch import seconds

CLIENTS = 8
QUERIES = [query for kind in ("Word", "Count", "Colour and place") for query in SENTENCES[kind]]


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
@click.option("--duration", default=20, help="Seconds for each half.")
def main(folder: Path, duration: int) -> None:
    first, second = sorted(folder.iterdir())[:2]
    with serving() as server:
        for name, photo in ("The first new photo", first), ("The next", second):
            click.echo(f"{name} was searchable in {seconds(_add, server, photo):.1f} s")
        while server.get("status/").json()["pending"]:
            time.sleep(1)
        _crowd("Idle", server, duration)
        server.send("POST", "folders/", json={"path": str(folder.resolve())})
        while not (before := server.get("status/").json())["pending"]:
            time.sleep(0.2)
        _crowd("Indexing", server, duration)
        after = server.get("status/").json()
        glanced = after["searchable"] - before["searchable"]
        click.echo(f"Meanwhile {glanced} photos were glanced at; {after['pending']} are pending")


def _add(server: Server, photo: Path) -> None:
    name = f"benchmark-{time.time_ns()}{photo.suffix}"
    server.send("PUT", f"uploads/{name}/", files={"image": (name, photo.read_bytes())})
    while not server.search(f"name:{name}")["count"]:
        time.sleep(0.1)


def _crowd(name: str, server: Server, duration: int) -> None:
    """Any error ends the benchmark."""
    end = time.monotonic() + duration

    def ask(number: int) -> list[float]:
        client = Client(server.url, server.token)
        queries = itertools.islice(itertools.cycle(QUERIES), 2 * number, None)
        in_time = itertools.takewhile(lambda _: time.monotonic() < end, queries)
        return [seconds(client.search, query) for query in in_time]

    with ThreadPoolExecutor(CLIENTS) as pool:
        times = np.concatenate(list(pool.map(ask, range(CLIENTS))))
    middle, slow = 1000 * np.percentile(times, [50, 95])
    click.echo(f"{name}: {len(times)} searches, median {middle:.0f} ms, 95th {slow:.0f} ms")


if __name__ == "__main__":
    main()

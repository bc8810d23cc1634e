"""Grow the library in CBIR_DATA_DIR to a given size, with variations on its real evidence.

The new photos have no files, so use a library that is kept for benchmarks.
"""

from __future__ import annotations

import multiprocessing
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import click
import numpy as np
from django.conf import settings
from tqdm import tqdm

from cbir.install import prepare
from cbir.search import publisher
from cbir.search.index.segment import CAPACITY
from indexer import catalogue
from indexer.models import Evidence
from indexer.vision.evidence import SPACES, Findings

MOST_SOURCES = 5000
BLEND = 0.35  # of another photo's vectors, so that the new photos are not tight clusters
EPOCH = datetime(2005, 1, 1, tzinfo=UTC)


@click.command(help=__doc__)
@click.option("--photos", required=True, type=click.IntRange(min=1))
@click.option("--seed", default=0)
def main(photos: int, seed: int) -> None:
    prepare()
    if not (sources := _sources()):
        raise click.ClickException("Index some photos first, with `cbir index FOLDER`.")
    started, first = time.monotonic(), catalogue.status()["searchable"]
    variations = _variations(sources, np.random.default_rng([seed, first]), first)
    # One core writes the catalogue while another builds a full segment of what is written.
    with (
        multiprocessing.get_context("spawn").Pool(1) as builder,
        tqdm(total=photos, initial=first, unit="photo", disable=None) as bar,
    ):
        for start in range(first, photos, CAPACITY):
            size = min(CAPACITY, photos - start)
            batch = (next(variations) for _ in range(size))
            catalogue.add_analysed(settings.DATA_DIR / "grown", batch)
            builder.apply_async(_publish_full_segments)
            bar.update(size)
        builder.close()
        builder.join()
    publisher.publish()
    click.echo(f"{len(publisher.current().rows):,} photos, in {time.monotonic() - started:.0f} s")


def _publish_full_segments() -> None:
    # Defined here, so that the other process imports this package and so sets Django up.
    publisher.publish(at_least=CAPACITY)


def _sources() -> list[dict[str, Findings]]:
    sources: dict[int, dict[str, Findings]] = defaultdict(dict)
    real = Evidence.objects.exclude(version="").order_by("id")
    for content, analyser, data in real.values_list(
        "content_id", "analyser", "findings"
    ).iterator():
        if content in sources or len(sources) < MOST_SOURCES:
            sources[content][analyser] = Findings.from_bytes(bytes(data))
    return list(sources.values())


def _variations(
    sources: list[dict[str, Findings]], chance: np.random.Generator, number: int
) -> Iterator[catalogue.Analysed]:
    while True:
        source, other = (sources[i] for i in chance.integers(len(sources), size=2))
        power, shift = np.exp(chance.normal(0, 0.3)), chance.normal(0, 0.04, 2)[[0, 1, 0, 1]]
        found = {
            name: _varied(findings, other.get(name, findings), float(power), shift, chance)
            for name, findings in source.items()
        }
        taken = EPOCH + timedelta(days=chance.uniform(0, 20 * 365))
        path = f"{taken:%Y/%m}/IMG_{number:07}.jpg"
        yield catalogue.Analysed(path, found, studied=len(found) > 1, facts={"taken": taken})
        number += 1


def _varied(
    found: Findings,
    other: Findings,
    power: float,
    shift: np.typing.NDArray[np.float64],
    chance: np.random.Generator,
) -> Findings:
    """Surer or less sure, moved a little, and with vectors that lean towards another photo's."""
    regions = np.frombuffer(bytearray(found.regions.tobytes()), found.regions.dtype)
    if len(regions):
        regions["probability"] **= power
        regions["centre"] += shift[:2]
        regions["box"] += shift
    vectors = {}
    for space, vector in found.vectors.items():
        own = vector.astype(np.float32)
        blend = own + chance.uniform(0, BLEND) * (other.vectors.get(space, vector) - own)
        if space == SPACES["content"]:
            blend += chance.standard_normal(len(own), np.float32) * 0.3 / np.sqrt(len(own))
        scale = np.linalg.norm(own) / (np.linalg.norm(blend) + 1e-6)
        vectors[space] = (blend * scale).astype(np.float16)
    scores = {label: score**power for label, score in found.scores.items()}
    return replace(found, scores=scores, regions=regions, vectors=vectors)


if __name__ == "__main__":
    main()

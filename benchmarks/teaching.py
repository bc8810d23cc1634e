"""Teach each of WORDS from a few photos that TOPICS calls relevant, and rank the other photos.

The topics' photos must be indexed in CBIR_DATA_DIR. The library is left as it was.
"""

from __future__ import annotations

import random
import time
from pathlib import Path

import click
import numpy as np
from django.db import transaction
from sklearn.metrics import average_precision_score, f1_score

from cbir.search import matching_ids, publisher, search
from cbir.search.evaluation import read_topics
from cbir.teaching import judging
from indexer.models import Photo

# A name of its own, so that nothing that the ontology knows of the real word can help.
PUPIL = "benchmark pupil"


@click.command(help=__doc__)
@click.argument("topics", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("words", nargs=-1, required=True)
@click.option("--shots", default=5, type=click.IntRange(min=1), help="Examples of each word.")
@click.option("--draws", default=10, type=click.IntRange(min=1), help="Random choices of them.")
def main(topics: Path, words: tuple[str, ...], shots: int, draws: int) -> None:
    publisher.publish()
    ids, rng = dict(Photo.objects.values_list("name", "id")), random.Random(0)
    relevant = {topic.query: topic.relevant for topic in read_topics(topics)}
    for word in words:
        photos = sorted(ids[name] for name in relevant.get(word, ()) if name in ids)
        if len(photos) <= shots:
            raise click.ClickException(f"The library has too few photos of the topic “{word}”.")
        trials = np.array([_trial(rng.sample(photos, shots), set(photos)) for _ in range(draws)])
        precision, f1, _ = trials.mean(axis=0)
        click.echo(
            f"{word}: average precision {precision:.3f} (worst {trials[:, 0].min():.3f}), "
            f"F1 {f1:.3f}, {np.median(trials[:, 2]):.2f} s from teaching to the first answer"
        )


def _trial(shown: list[int], relevant: set[int]) -> tuple[float, float, float]:
    with transaction.atomic():
        started = time.perf_counter()
        judging.teach(PUPIL, [judging.Mark(str(photo)) for photo in shown])
        search(PUPIL)
        seconds = time.perf_counter() - started
        ranked = [photo for photo in matching_ids(PUPIL, min_score=0) if photo not in shown]
        returned = set(matching_ids(PUPIL))
        transaction.set_rollback(True)
    truth = [photo in relevant for photo in ranked]
    precision = average_precision_score(truth, -np.arange(len(ranked)))
    return precision, f1_score(truth, [photo in returned for photo in ranked]), seconds


if __name__ == "__main__":
    main()

"""What teaching and correcting do for the library in CBIR_DATA_DIR, which is left as it was.

TOPICS is a file as `cbir evaluate` reads it, and WORDS are the queries of some of its topics.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from django.db import transaction

from benchmarks import ranks
from benchmarks.stopwatch import Stopwatch
from cbir.search import evaluation, matching_ids, publisher, search
from cbir.search.evaluation import Topic, read_topics
from cbir.teaching import judging, review
from cbir.words.store import current_ontology

TOPICS = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(help=__doc__)
def main() -> None:
    publisher.publish()


@main.command()
@click.argument("topics", type=TOPICS)
@click.argument("words", nargs=-1)
@click.option("--shots", default=5, type=click.IntRange(min=1), help="Examples of each word.")
@click.option("--draws", default=10, type=click.IntRange(min=1), help="Random choices of them.")
def teach(topics: Path, words: tuple[str, ...], shots: int, draws: int) -> None:
    """Teach each word from a few of its photos, and rank the others."""
    rng = random.Random(0)
    for topic in _chosen(topics, words):
        photos = sorted(topic.relevant)
        if len(photos) > shots:
            trials = [_taught(topic, rng.sample(photos, shots)) for _ in range(draws)]
            precision, f1, seconds = np.transpose(trials)
            click.echo(
                f"{topic.query}: average precision {precision.mean():.3f} (worst "
                f"{precision.min():.3f}), F1 {f1.mean():.3f}, {np.median(seconds):.2f} s from "
                "teaching to the first answer"
            )


@main.command()
@click.argument("topics", type=TOPICS)
@click.argument("words", nargs=-1)
@click.option("--judged", default=10, type=click.IntRange(min=1), help="Photos, after the first 3.")
def propose(topics: Path, words: tuple[str, ...], judged: int) -> None:
    """Teach from three photos, then judge those that are proposed, or as many at random."""
    rng, everything = random.Random(0), sorted(ranks.ids_by_name().values())
    results = []
    for topic in map(_renamed, _chosen(topics, words)):
        if len(topic.relevant) > 3 + judged:
            shown = rng.sample(sorted(topic.relevant), 3)
            with _undone():
                proposed = [x.id for x, _ in review.proposals(_teach(topic, shown), judged)]
            drawn = rng.sample(everything, judged)
            unseen = [*shown, *proposed, *drawn]
            results.append([_taught(topic, shown + more, unseen) for more in ([], drawn, proposed)])
    for title, (precision, f1, _) in zip(
        ["three photos", "and random ones", "and proposed ones"],
        np.mean(results, axis=0),
        strict=True,
    ):
        click.echo(f"{title}, {len(results)} words: average precision {precision:.3f}, F1 {f1:.3f}")


@main.command()
@click.argument("topics", type=TOPICS)
@click.argument("words", nargs=-1)
def correct(topics: Path, words: tuple[str, ...]) -> None:
    """Correct every other wrong result of each word, and count what else leaves the results."""
    counts = np.zeros(5, int)
    for topic in _chosen(topics, words):
        if not current_ontology().concept(topic.query):  # only single words can be corrected
            continue
        found = [photo for photo in matching_ids(topic.query) if photo not in topic.unjudged]
        wrong = [photo for photo in found if photo not in topic.relevant]
        with _undone():
            for photo in wrong[::2]:
                judging.correct(topic.query, photo)
            gone = set(found) - set(matching_ids(topic.query))
        right, others = topic.relevant.intersection(found), set(wrong[1::2])
        counts += len(wrong[::2]), len(others & gone), len(others), len(right & gone), len(right)
    click.echo(
        "{} corrections also removed {} of {} other wrong results, and {} of {} right ones".format(
            *counts
        )
    )


def _renamed(topic: Topic) -> Topic:
    """So that nothing that the detectors know of the real word can help."""
    return replace(topic, query="benchmark pupil")


def _chosen(topics: Path, words: tuple[str, ...]) -> list[Topic]:
    """With no words, the family called `word`."""
    found = read_topics(topics)
    if missing := set(words) - {topic.query for topic in found}:
        raise click.ClickException(f"{topics.name} has no topic for {', '.join(sorted(missing))}.")
    return [t for t in found if (t.query in words if words else t.family == "word")]


def _taught(topic: Topic, shown: list[int], left_out: list[int] | None = None) -> list[float]:
    with _undone():
        with Stopwatch() as watch:
            _teach(topic, shown)
            search(topic.query)
        unseen = [*(left_out or shown), *topic.unjudged]
        return [*evaluation.quality(topic.query, set(topic.relevant), unseen), watch.seconds]


def _teach(topic: Topic, shown: list[int]) -> str:
    marks = [judging.Mark(str(photo), photo in topic.relevant) for photo in shown]
    return judging.teach(topic.query, marks)


@contextmanager
def _undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


if __name__ == "__main__":
    main()

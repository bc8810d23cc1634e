"""How well regions, sketches, the same object and feedback find photos.

FOLDER holds `photos/`, which must be indexed in CBIR_DATA_DIR, and `labels.jsonl`, whose lines
each have a `photo` and its `boxes` as [label, x0, y0, x1, y1].
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from benchmarks import labelled, ranks
from cbir.search import evaluation, matching_ids
from cbir.search.likeness import examples

JUDGED = 10  # results that are given feedback


@click.command(help=__doc__)
@click.argument("folder", type=labelled.FOLDER)
@click.argument("ways", nargs=-1, type=click.Choice(["regions", "sketch", "object", "feedback"]))
def main(folder: Path, ways: tuple[str, ...]) -> None:
    measures = {"regions": regions, "sketch": sketch, "object": same_object, "feedback": feedback}
    for way in ways or measures:
        for line in measures[way](folder):
            click.echo(f"{way}: {line}")


def regions(folder: Path) -> Iterator[str]:
    """A box around a thing should find the other photos that show one of its kind."""
    results = defaultdict(list)
    for photo, thing, relevant in _topics(folder):
        boxed = ranks.like_region(photo, thing.box)
        for title, query in ("whole photo", f"like:{photo}"), ("box", boxed):
            results[title].append(evaluation.quality(query, relevant, [photo]))
    for title, scores in results.items():
        precision, f1 = np.mean(scores, axis=0)
        yield f"{title}, {len(scores)} queries: mean average precision {precision:.3f}, F1 {f1:.3f}"


def sketch(folder: Path) -> Iterator[str]:
    """Six rough dabs of a photo's colours should find that photo."""
    rng, places, counts = random.Random(0), [], []
    for photo, file in _sample(folder, 100, rng):
        query = f"like:{ranks.uploaded(labelled.sketched(examples.pixels(file), rng))} by:layout"
        places.append(ranks.ranked(query).index(photo))
        counts.append(len(matching_ids(query)))
    first, in_ten = (np.mean(np.less(places, top)) for top in (1, 10))
    yield f"first for {first:.0%}, top ten for {in_ten:.0%}; median {np.median(counts):.0f} results"


def same_object(folder: Path) -> Iterator[str]:
    """A detail of a photo, or a print of it that hangs in another, should find that photo alone."""
    rng, results = random.Random(0), defaultdict(list)
    for photo, file in _sample(folder, 20, rng):
        image = examples.pixels(file)
        ((wall, wall_file),) = _sample(folder, 1, rng)
        scene, box = labelled.hung(image, examples.pixels(wall_file), rng)
        for title, example in {
            "a detail": f"like:{ranks.uploaded(labelled.detail(image, rng))}",
            "a print, with a box around it": ranks.like_region(ranks.uploaded(scene), box),
        }.items():
            seconds = ranks.seconds(query := f"{example} by:object")
            found = set(matching_ids(query))
            results[title].append((photo in found, len(found - {photo, wall}), seconds))
    for title, trials in results.items():
        right, wrong, times = np.transpose(trials)
        yield (
            f"{title}: found for {right.sum():.0f} of {len(trials)}, with {wrong.sum():.0f} wrong "
            f"results in all, slowest {times.max():.2f} s"
        )


def feedback(folder: Path) -> Iterator[str]:
    """Verdicts on the first results should improve the ranking of the rest."""
    results = defaultdict(list)
    for photo, _, relevant in _topics(folder):
        first = ranks.ranked(f"like:{photo}", [photo])[:JUDGED]
        if relevant - {photo, *first}:
            more = " ".join(f"like:{other}" for other in first if other in relevant)
            less = " ".join(f"unlike:{other}" for other in first if other not in relevant)
            for title, given in {
                "none": "",
                "more": more,
                "not": less,
                "both": f"{more} {less}",
            }.items():
                query = f"like:{photo} {given}"
                results[title].append(evaluation.quality(query, relevant, [photo, *first])[0])
    for title, precisions in results.items():
        yield f"{title}, {len(precisions)} queries: average precision {np.mean(precisions):.3f}"


def _topics(folder: Path) -> Iterator[tuple[int, labelled.Thing, set[int]]]:
    """A few large things of each kind: the photo, the thing, and every photo with such a thing."""
    ids = ranks.ids_by_name()
    showing = labelled.photos_by_label(folder, ids)
    for thing in labelled.large_things(folder, 3, random.Random(0)):
        yield ids[thing.file.name], thing, showing[thing.label]


def _sample(folder: Path, count: int, rng: random.Random) -> list[tuple[int, Path]]:
    named = list(ranks.ids_by_name().items())
    chosen = rng.sample(named, min(count, len(named)))
    return [(photo, folder / "photos" / name) for name, photo in chosen]


if __name__ == "__main__":
    main()

"""`python -m benchmarks.shapes FOLDER`: how well one prototype finds the others of its kind."""

from __future__ import annotations

import time
from pathlib import Path

import click
import numpy as np
from PIL import Image
from sklearn.metrics import average_precision_score

from indexer.vision.analysers import GLANCE, analyse
from indexer.vision.arrays import Array
from indexer.vision.evidence import SPACES
from indexer.vision.matching import same_shape

SHORTLIST = 30


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--every", is_flag=True, help="Take every photo as a prototype in turn.")
def main(folder: Path, every: bool) -> None:
    """Rank FOLDER's photos, named KIND-N.jpg, by their likeness to the first of each kind."""
    paths = sorted(folder.glob("*-*.jpg"))
    kinds = np.array([path.stem.rpartition("-")[0] for path in paths])
    _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
    if len(counts) < 2 or counts.min() < 2:
        raise click.UsageError("Give two or more kinds, each with two or more KIND-N.jpg photos.")
    prototypes = np.arange(len(paths)) if every else firsts
    images = [Image.open(path).convert("RGB") for path in paths]

    started = time.thread_time()
    shapes = [same_shape.prepare(np.asarray(image)) for image in images]
    prepared = time.thread_time()
    matches = np.array([[same_shape.match(shapes[i], s).score for s in shapes] for i in prototypes])
    each = (prepared - started) / len(paths) + (time.thread_time() - prepared) / matches.size

    glances = [found[GLANCE.name] for found in analyse([GLANCE], images)]
    vectors = np.array([glance.vectors[SPACES["content"]] for glance in glances], np.float32)
    likeness = vectors[prototypes] @ vectors.T
    # The prototype itself takes the first place, on top of the shortlist.
    shortlisted = np.argsort(np.argsort(-likeness)) <= SHORTLIST
    for title, scores in {
        "part matching": matches,
        "embedding": likeness,
        "shortlist re-ranked by parts": np.where(shortlisted, 2 + matches, likeness),
        "shortlist re-ranked by both": np.where(shortlisted, 2 + matches + likeness, likeness),
    }.items():
        click.echo(f"{title}: {_quality(scores, prototypes, kinds)}")
    click.echo(f"{1000 * each:.0f} ms of one core to prepare and match a photo")


def _quality(scores: Array, prototypes: Array, kinds: Array) -> str:
    precisions, mistakes = [], []
    for prototype, row in zip(prototypes, scores, strict=True):
        kind, others, row = kinds[prototype], np.delete(kinds, prototype), np.delete(row, prototype)
        precisions.append(average_precision_score(others == kind, row))
        if (best := others[row.argmax()]) != kind:
            mistakes.append(f"{best} for {kind}")
    return (
        f"mean average precision {np.mean(precisions):.3f}, best match right for "
        f"{len(prototypes) - len(mistakes)} of {len(prototypes)}"
        + (f" ({', '.join(mistakes)})" if mistakes else "")
    )


if __name__ == "__main__":
    main()

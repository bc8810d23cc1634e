"""How well phrases find photos: by the model that CBIR_CLIP_MODEL names, or else the soft match.

Every query is asked as `about:"…"` would ask it, whether or not a detector knows it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from PIL import Image
from platformdirs import user_cache_path
from sklearn.linear_model import LogisticRegression

from benchmarks.labelled import FOLDER
from cbir.search import evaluation
from cbir.search.ranking import DEFAULT_CUTOFF
from indexer.vision import boxes, clip, phrases, scenes
from indexer.vision.arrays import Array, logit, sigmoid
from indexer.vision.networks import runtime
from indexer.vision.networks.store import DINOV2
from indexer.vision.view import View
from training.data import Data, Photo
from training.phrases import PLAIN, described, words
from training.report import Trial

FAMILIES = "word", "kind", "caption", "scene"  # the others have places, counts or examples
ABSENT = (
    *("origami", "submarine", "igloo", "violin", "penguin", "pyramid", "jellyfish", "chess"),
    *("bagpipes", "tattoo gun", "x-ray", "qr code", "fireworks", "telescope", "gorilla", "owl"),
    *("sushi", "hot air balloon", "windmill", "typewriter", "northern lights", "scuba diver"),
    *("a knight in armour", "an astronaut on the moon", "a snake in the grass", "peacock"),
    *("dinosaur skeleton", "a spreadsheet", "lego castle", "sewing machine"),
)


class Topics(NamedTuple):
    name: str
    queries: list[str]
    vectors: Array  # of the photos
    truth: Array  # [photos, queries]: 1, 0, or NaN if unjudged


@click.group(help=__doc__)
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=user_cache_path("cbir") / "phrases",
    help="Keeps the photos' vectors between runs.",
)
@click.pass_context
def main(context: click.Context, cache: Path) -> None:
    context.obj = cache


@main.command()
@click.argument("folder", type=FOLDER)
@click.pass_obj
def measure(cache: Path, folder: Path) -> None:
    """FOLDER holds `photos/`, and a `topics.jsonl` as `cbir evaluate` reads it."""
    files = sorted((folder / "photos").iterdir())
    vectors, names = _vectors(files, cache), [file.name for file in files]
    listed = [json.loads(line) for line in (folder / "topics.jsonl").read_text().splitlines()]
    for family in FAMILIES:
        if chosen := [topic for topic in listed if topic["family"] == family]:
            truth = [
                np.where(
                    np.isin(names, t.get("unjudged", [])), np.nan, np.isin(names, t["relevant"])
                )
                for t in chosen
            ]
            queries = [topic["query"] for topic in chosen]
            _report(Topics(family, queries, vectors, np.transpose(truth)), _odds(queries, vectors))
    _report_absent(vectors)


@main.command()
@click.argument("folder", type=FOLDER)
@click.pass_obj
def calibrate(cache: Path, folder: Path) -> None:
    """Work out the model's EVEN and STEP. FOLDER is as for `python -m training`."""
    if not (model := clip.chosen()):
        raise click.UsageError("Set CBIR_CLIP_MODEL. The soft match is fitted by `training`.")
    data = Data(folder, cache)
    captioned = data.photos("coco-objects")
    families = [*_coco_topics(captioned, cache), _scene_topics(data, cache)]
    odds = [_odds(each.queries, each.vectors) for each in families]
    for topics, found in zip(families, odds, strict=True):
        _report(topics, found)
    _report_captions(captioned, families[0].vectors)
    _report_absent(families[0].vectors)

    products = [each * clip.STEP + clip.EVEN for each in odds]
    pairs = list(zip(products, (each.truth for each in families), strict=True))
    x, y = (np.concatenate([each.ravel() for each in part]) for part in zip(*pairs, strict=True))
    curve = LogisticRegression(C=1e6).fit(100 * x[~np.isnan(y), None], y[~np.isnan(y)])
    step = 0.01 / curve.coef_.item()
    # Labels leave out much that is there, so the curve's own level would be too low.
    best = max(
        np.arange(0, 0.5, 0.002),
        key=lambda least: np.mean([_returned(x >= least, y)[2] for x, y in pairs]),
    )
    even = best - step * logit(np.array(DEFAULT_CUTOFF))
    click.echo(f"EVEN, STEP = {even:.3f}, {step:.3f} for {model.source}")


def _coco_topics(photos: list[Photo], cache: Path) -> Iterator[Topics]:
    vectors = _vectors([photo.path for photo in photos], cache)
    boxed = [(np.array(names), boxes.areas(corners)) for names, corners in map(Photo.boxes, photos)]
    kinds = sorted({str(name) for names, _ in boxed for name in names} - {"person"})
    largest = np.array([[a[names == k].max(initial=0) for k in kinds] for names, a in boxed])
    yield Topics("objects", kinds, vectors, _graded(largest, PLAIN))
    common, _ = described(photos)
    captions = np.array([[counts[word] for word in common] for counts in map(words, photos)])
    yield Topics("caption words", common, vectors, _graded(captions, 1))


def _scene_topics(data: Data, cache: Path) -> Topics:
    photos = data.photos("places")[::10]
    shown = np.array([photo.scene for photo in photos])
    names, vectors = np.unique(shown), _vectors([photo.path for photo in photos], cache)
    return Topics("scenes", names.tolist(), vectors, (shown[:, None] == names).astype(float))


def _graded(amounts: Array, doubtful: float) -> Array:
    return np.where(amounts > doubtful, 1, np.where(amounts > 0, np.nan, 0))


def _vectors(files: list[Path], cache: Path) -> Array:
    model, folder = clip.chosen(), cache / f"{phrases.probe('photo').space}-{DINOV2.version}"
    folder.mkdir(parents=True, exist_ok=True)

    def vector(file: Path) -> Array:
        kept = folder / f"{hashlib.sha256(file.read_bytes()).hexdigest()}.npy"
        if not kept.exists():
            image = Image.open(file).convert("RGB")
            made = (
                model.image_vector(image) if model else scenes.content(View(image, studying=False))
            )
            np.save(kept, made.astype(np.float16))
        return np.asarray(np.load(kept))

    return np.array(runtime.side_by_side(vector, files), np.float32)


def _odds(queries: Sequence[str], vectors: Array) -> Array:
    _, weights, biases = zip(*map(phrases.probe, queries), strict=True)
    return np.asarray(vectors @ np.transpose(weights) + biases)


def _returned(passed: Array, truth: Array) -> tuple[float, float, float]:
    """The precision of all that is returned, and the mean recall and F1 of the queries."""
    asked = np.nansum(truth, axis=0) > 0
    right, wanted = np.nansum(passed * truth, axis=0)[asked], np.nansum(truth, axis=0)[asked]
    returned = (passed & ~np.isnan(truth)).sum(axis=0)[asked]
    precision = right.sum() / max(returned.sum(), 1)
    return precision, np.mean(right / wanted), np.mean(evaluation.f1(right, returned, wanted))


def _report(topics: Topics, odds: Array) -> None:
    average = np.nanmean(Trial(topics.name, odds, topics.truth).precisions())
    precision, recall, f1 = _returned(sigmoid(odds) >= DEFAULT_CUTOFF, topics.truth)
    click.echo(
        f"{topics.name}, {len(topics.queries)} queries, {len(odds)} photos: mean average precision "
        f"{average:.3f}; precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}"
    )


def _report_captions(photos: list[Photo], vectors: Array) -> None:
    own = np.arange(0, len(photos), 16)
    odds = _odds([photos[i].labels["captions"][0] for i in own], vectors)
    passed = sigmoid(odds) >= DEFAULT_CUTOFF
    click.echo(
        f"whole captions, {len(own)} queries: its photo is first for "
        f"{np.mean(odds.argmax(axis=0) == own):.0%}, and returned for "
        f"{passed[own].diagonal().mean():.0%}; median {np.median(passed.sum(axis=0)):.0f} results"
    )


def _report_absent(vectors: Array) -> None:
    counts = (sigmoid(_odds(ABSENT, vectors)) >= DEFAULT_CUTOFF).sum(axis=0)
    click.echo(
        f"absent things, {len(ABSENT)} queries: {(counts == 0).sum()} return nothing, "
        f"and the worst returns {counts.max()} ({ABSENT[counts.argmax()]})"
    )


if __name__ == "__main__":
    main()

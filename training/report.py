"""How well the analysers do on photos that their heads were not trained on."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score, roc_auc_score

from indexer.vision import boxes, faces, large_objects, objects, scenes, stuff
from indexer.vision.arrays import Array, sigmoid
from indexer.vision.detections import Look
from indexer.vision.evidence import Findings
from indexer.vision.labels import FACE, OBJECTS, SCENES, SETTINGS, STUFF
from indexer.vision.networks.inference import close_proposals
from indexer.vision.view import View
from training import objects as object_labels
from training import phrases, surface_labels
from training import scenes as scene_labels
from training.data import Data, Photo
from training.stuff import WELL_MASKED, shows

PLOT = Path(__file__).parents[1] / "docs/images/reliability.png"
FEWEST = 5  # positives, for a class to count in a mean
BINS = np.linspace(0, 1, 11)


class Trial(NamedTuple):
    name: str
    probabilities: Array  # [cases, classes]
    truth: Array  # 1, 0 or NaN

    def precisions(self) -> Array:
        """Each class's average precision, or NaN if it has too few examples."""
        columns = zip(self.truth.T, self.probabilities.T, ~np.isnan(self.truth.T), strict=True)
        return np.array(
            [
                average_precision_score(truth[judged], found[judged])
                if FEWEST <= np.nansum(truth) < judged.sum()
                else np.nan
                for truth, found, judged in columns
            ]
        )

    def reliability(self) -> Array:
        """For each tenth of the scale: its count, mean probability, and share of right answers."""
        judged = ~np.isnan(self.truth)
        found, truth = self.probabilities[judged], self.truth[judged]
        tenths = np.digitize(found, BINS[1:-1])
        counts, *sums = (np.bincount(tenths, w, 10) for w in (None, found, truth))
        return np.array([counts, *(np.array(sums) / counts.clip(1))])

    def __str__(self) -> str:
        precisions, near = self.precisions(), abs(self.probabilities - 0.8) < 0.1
        return (
            f"| {self.name} | {len(self.truth):,} | {np.isfinite(precisions).sum()} "
            f"| {np.nanmean(precisions):.2f} | {np.nanmean(self.truth[near]):.0%} |"
        )


def report(data: Data) -> None:
    print("| Finding | Cases | Classes | Mean average precision | Right, of those scored 0.7–0.9 |")
    print("|---|--:|--:|--:|--:|")
    trials = []
    for group in object_trials, stuff_trials, scene_trials, face_trials, phrase_trials:
        for trial in group(data):
            print(trial, flush=True)
            trials.append(trial)
    _plot(trials)
    stuff_study = next(trial for trial in trials if trial.name == "Stuff, study")
    kinds = zip(surface_labels.KINDS, stuff_study.precisions(), strict=False)
    print("Stuff:", ", ".join(f"{kind} {precision:.2f}" for kind, precision in kinds))
    print(f"A foreground object is nearer than the backdrop for {_depth(data):.0%} of pixel pairs")


def object_trials(data: Data) -> Iterator[Trial]:
    photos = data.photos("coco-objects")
    truths = [object_labels.truth(photo) for photo in photos]
    shown = np.array([truth.shows() for truth in truths])
    shown[:, object_labels.PERSON] = np.nan
    glances = _found(photos, large_objects.find, studying=False)
    yield Trial("Objects, glance", _scores(glances, OBJECTS), shown)
    looks = (photo.view(studying=True).proposals(close_proposals) for photo in photos)
    alone = [Look.of(look).beliefs[-1].max(axis=0) for look in looks]
    yield Trial("Objects, DETR alone", np.array(alone), shown)
    studies = _found(photos, objects.find, studying=True)
    yield Trial("Objects, study", _scores(studies, OBJECTS), shown)
    counts = np.array([np.bincount(truth.classes, minlength=len(OBJECTS)) for truth in truths])
    twos = np.array([[_count(found, label)[2] for label in OBJECTS] for found in studies])
    yield Trial("Exactly two of an object", twos, (counts == 2).astype(float))


def stuff_trials(data: Data) -> Iterator[Trial]:
    photos = data.photos(*WELL_MASKED)
    shown = np.array([shows(surface_labels.labels(photo, 96, 128)[..., :-1]) for photo in photos])
    for name, studying in ("glance", False), ("study", True):
        found = _found(photos, stuff.find, studying=studying)
        yield Trial(f"Stuff, {name}", _scores(found, STUFF), shown)


def scene_trials(data: Data) -> Iterator[Trial]:
    photos = data.photos("places")
    shown = np.eye(len(SCENES))[np.array([scene_labels.scene(photo) for photo in photos])]
    yield Trial("Scenes", _scores(_found(photos, scenes.find, studying=False), SCENES), shown)
    photos = data.photos("places", "light")
    indoors = [scene_labels.indoors(photo) for photo in photos]
    shown = np.array([indoors, 1 - np.array(indoors)]).T
    found = _found(photos, scenes.find, studying=False)
    yield Trial("Indoors and outdoors", _scores(found, SETTINGS[:2]), shown)
    light = data.photos("light")
    shown = np.array([scene_labels.light(photo) for photo in light])
    yield Trial("Night and sunset", _scores(found[-len(light) :], SETTINGS[2:]), shown)


def face_trials(data: Data) -> Iterator[Trial]:
    photos = data.photos("faces")
    found = _found(photos, faces.find, studying=True)
    counts = np.array([len(photo.boxes()[0]) for photo in photos])
    chances = np.array([_count(each, FACE)[1:4] for each in found])
    yield Trial("Exactly 1, 2 or 3 faces", chances, (counts[:, None] == [1, 2, 3]).astype(float))
    real = [
        object_labels.matched(boxes.overlaps(each.regions["box"][:, None], photo.boxes()[1]))
        for each, photo in zip(found, photos, strict=True)
    ]
    probabilities = np.concatenate([each.regions["probability"] for each in found], dtype=float)
    yield Trial("Face boxes", probabilities[:, None], np.concatenate(real, dtype=float)[:, None])


def phrase_trials(data: Data) -> Iterator[Trial]:
    photos = data.photos("coco-objects")
    words, shown = phrases.described(photos)
    texts = np.array([phrases.text_vector(word) for word in words])
    views = [photo.view(studying=False) for photo in photos]
    logits = [view.head("phrases")(texts) @ np.append(scenes.content(view), 1) for view in views]
    yield Trial("Caption words, soft match", sigmoid(np.array(logits)), shown)


def _depth(data: Data) -> float:
    """The mean area under the ROC curve. The head was never told of Stanford's foreground class."""
    classes = json.loads((data.folder / "stanford/classes.json").read_bytes())
    names, areas = np.array([classes.get(str(value), "") for value in range(256)]), []
    for photo in data.photos("stanford"):
        nearness = photo.view(studying=True).surface_logits[..., -1]
        shown = names[photo.mask(*nearness.shape)]
        near, far = shown == "foreground", np.isin(shown, ["tree", "building", "mountain"])
        if near.any() and far.any():
            areas.append(roc_auc_score(near[near | far], nearness[near | far]))
    return float(np.mean(areas))


def _found(
    photos: list[Photo], find: Callable[[View], Findings], *, studying: bool
) -> list[Findings]:
    return [find(photo.view(studying=studying)) for photo in photos]


def _scores(found: list[Findings], labels: tuple[str, ...]) -> Array:
    return np.array([[each.scores.get(label, 0) for label in labels] for each in found])


def _count(found: Findings, label: str) -> Array:
    """The probability of there being none, one, two and three."""
    chances = np.eye(4)[0]
    for other, p in zip(found.labels, found.regions["probability"].tolist(), strict=True):
        if other == label:
            chances = np.convolve(chances, [1 - p, p])[:4]
    return chances


def _plot(trials: list[Trial]) -> None:
    figure = Figure(figsize=(11, 8.5), layout="constrained")
    panels = figure.subplots(3, 4, sharex=True, sharey=True).ravel()
    for axes, trial in zip(panels, trials, strict=False):
        counts, stated, right = trial.reliability()
        enough = counts >= 10
        error = np.sqrt(right * (1 - right) / counts.clip(1))
        axes.plot([0, 1], [0, 1], color="0.8")
        axes.errorbar(stated[enough], right[enough], error[enough], marker="o", markersize=4)
        axes.set_title(trial.name, fontsize=10)
    figure.supxlabel("Stated probability")
    figure.supylabel("Share that is right (± one standard error)")
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=80)

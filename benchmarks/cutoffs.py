"""Work out where likeness should end, from a folder of photos with labelled boxes.

FOLDER holds `photos/` and `labels.jsonl`, whose lines each have a `photo` and its `boxes` as
[label, x0, y0, x1, y1]. The figures go into `cbir.search.likeness.judges`.
"""

from __future__ import annotations

import random
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.labelled import FOLDER, Thing, large_things, sketched
from cbir.search.index import vectors
from cbir.search.likeness import examples, expansion
from indexer.vision.arrays import Array, logit, unit
from indexer.vision.evidence import SPACES
from indexer.vision.regions import layout_of

SHOTS = 5
ALIKE = 0.02  # where no label says what is alike: the share of all pairs that are
LOOK_ALIKE = 0.001
FINEST = 0.98  # a cosine; any stricter, and one quality of a region would drown the others
RARITY = 50  # a kind of thing is taken to be in one photo of this many


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
@click.option("--each", default=12, type=click.IntRange(min=SHOTS + 1), help="Things of a kind.")
def main(folder: Path, each: int) -> None:
    rng = random.Random(0)
    things = large_things(folder, each, rng)
    kinds = np.array([thing.label for thing in things])
    found = [_analysed(thing, rng) for thing in things]
    seen = {name: np.array([one[name] for one in found], np.float32) for name in found[0]}
    click.echo(f"{len(things)} things of {len(set(kinds))} kinds")

    pairs = np.triu_indices(len(things), 1)
    same = (kinds == kinds[:, None])[pairs]
    _show("content", _logistic((seen["crop"] @ seen["crop"].T)[pairs], same))
    wide = np.array([expansion.expanded(crop, seen["crop"]) for crop in seen["crop"]])
    smooth = expansion.smoothed(seen["crop"], seen["crop"])
    _show("expanded", _logistic((wide @ smooth.T)[pairs], same))
    _show("taught photo", _logistic(*_against_few(seen["crop"], kinds)))
    whole = seen[SPACES["content"]]
    _show("look-alike", [np.quantile((whole @ whole.T)[pairs], 1 - LOOK_ALIKE)])
    for quality, part in vectors.by_quality(seen["region"]).items():
        cosines = (part @ part.T)[pairs]
        if quality == "content":
            _show("region's content", _logistic(cosines, same))
            _show("taught outline", _logistic(*_against_few(part, kinds)))
        else:
            even = min(np.quantile(cosines[same], 0.75), FINEST)
            _show(f"region's {quality}", [even, (1 - even) / 3])
    for aspect, cells in ("colour", 1), ("texture", 1), ("layout", 64):
        own = seen[SPACES[aspect]]
        squares = np.array([np.square(own - one).sum(axis=1) / cells for one in own])
        _show(aspect, [np.quantile(squares[pairs], ALIKE) ** 0.5])
    layouts = seen[SPACES["layout"]].reshape(len(things), -1, 3)
    squares = np.array(
        [
            np.square(layouts - colours).sum(axis=2) @ painted / painted.sum()
            for colours, painted in zip(seen["sketch"], seen["painted"], strict=True)
        ]
    )
    _show("sketch", [np.quantile(squares, ALIKE) ** 0.5])


def _analysed(thing: Thing, rng: random.Random) -> dict[str, Array]:
    image = examples.pixels(thing.file)
    colours, painted = layout_of(np.asarray(sketched(image, rng)))
    return examples.vectors_of(image) | {
        "crop": examples.content_of(examples.cropped(image, thing.box)),
        "region": examples.outlined(image, thing.box),
        "sketch": colours,
        "painted": painted,
    }


def _against_few(found: Array, kinds: Array) -> tuple[Array, Array]:
    """The cosine of each thing with a few others of each kind, and whether it is of that kind."""
    cosines, same = [], []
    for kind in np.unique(kinds):
        shown = np.flatnonzero(kinds == kind)[:SHOTS]
        cosines.append(np.delete(found @ unit(found[shown].sum(axis=0)), shown))
        same.append(np.delete(kinds == kind, shown))
    return np.concatenate(cosines), np.concatenate(same)


def _logistic(cosines: Array, same: Array) -> list[float]:
    """The cosine that gives even odds, and the step in it that multiplies them by e."""
    fitted = LogisticRegression(C=1e6).fit(cosines[:, None], same)
    intercept = fitted.intercept_[0] + logit(np.array(1 / RARITY)) - logit(same.mean())
    return [-intercept / fitted.coef_[0, 0], 1 / fitted.coef_[0, 0]]


def _show(title: str, figures: list[Any]) -> None:
    click.echo(f"{title}: {', '.join(f'{figure:.3g}' for figure in figures)}")


if __name__ == "__main__":
    main()

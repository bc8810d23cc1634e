"""From the examples of a query to the judges that stand for them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cbir.search.index.columns import Floats
from cbir.search.index.snapshot import Index
from cbir.search.likeness import examples, expansion, judges, matching
from cbir.search.likeness.judges import Judge
from ontology.errors import QueryError
from ontology.tree import Aspect, Emphasis, Example, Like

# What `by:` means for a region, unless the query gives an emphasis of its own.
EMPHASES = {
    Aspect.COLOUR: Emphasis(content=0, colour=1),
    Aspect.TEXTURE: Emphasis(content=0, texture=1),
    Aspect.LAYOUT: Emphasis(content=0, colour=1, shape=1, position=1),
}


class Cue(NamedTuple):
    judge: Judge
    weight: float


def wanted(like: Like, index: Index) -> list[Cue]:
    """Whole examples blend into one cue, and each region is a cue. The weightiest is first."""
    chosen = [example for example in like.examples if example.weight > 0]
    if like.aspect in matching.COMPARISONS:
        return [cue for example in chosen for cue in _leads(example, index)]
    cues = [_cue(like, index, [example]) for example in chosen if example.region]
    if whole := [example for example in chosen if not example.region]:
        cues.append(_cue(like, index, whole))
    return sorted(cues, key=lambda cue: -cue.weight)


def unwanted(like: Like, index: Index) -> list[Cue]:
    """One for each example, since what is unwanted is seldom all of one kind."""
    return [_cue(like, index, [example]) for example in like.examples if example.weight < 0]


def _cue(like: Like, index: Index, chosen: Sequence[Example]) -> Cue:
    weights = np.array([max(abs(example.weight), 1e-6) for example in chosen], np.float32)

    def vectors(some: Iterable[Example], aspect: Aspect = Aspect.CONTENT) -> list[Floats]:
        return [examples.vector(example.id, aspect, index) for example in some]

    judge: Judge
    if box := chosen[0].region:
        own = like.emphasis != Emphasis()
        emphasis = like.emphasis if own else EMPHASES.get(like.aspect, like.emphasis)
        judge = judges.by_region(examples.region_vector(chosen[0].id, box), emphasis)
    elif like.aspect == Aspect.LAYOUT:
        judge = judges.by_layout([_layout(example.id, index) for example in chosen], weights)
    elif like.aspect in (Aspect.COLOUR, Aspect.TEXTURE):
        judge = judges.by_histogram(like.aspect, weights @ np.array(vectors(chosen, like.aspect)))
    elif chosen[0].weight > 0:
        rejected = vectors(x for x in like.examples if x.weight < 0 and not x.region)
        judge = expansion.probe(vectors(chosen), weights, rejected, index)
    else:
        # With no wanted example to weigh it against, one wrong dog must not turn away every dog.
        weighed = any(example.weight > 0 for example in like.examples)
        (vector,) = vectors(chosen)
        judge = judges.by_cosine(vector, judges.CONTENT if weighed else judges.LOOK_ALIKE)
    return Cue(judge, float(weights.sum()))


def _leads(example: Example, index: Index) -> list[Cue]:
    """Where to look for an example's parts: it may fill a photo, or be one of its regions."""
    box = example.region
    if box is None:
        return [Cue(judges.by_cosine(examples.vector(example.id, "content", index)), 1)]
    file = examples.file_of(example.id)
    as_photo = judges.by_cosine(examples.crop_vector(file, box))
    as_region = judges.by_region(examples.outline_vector(file, box), Emphasis())
    return [Cue(as_photo, 1), Cue(as_region, 1)]


def _layout(example: str, index: Index) -> tuple[Floats, Floats]:
    from indexer.vision.regions import layout_of

    if example.isdigit():
        colours = examples.vector(example, "layout", index).reshape(-1, 3)
        return colours, np.ones(len(colours), np.float32)
    colours, painted = layout_of(np.asarray(examples.as_sent(example)))
    if not painted.any():
        raise QueryError("Nothing is painted in this sketch. Paint some colour, and search again.")
    return colours, painted

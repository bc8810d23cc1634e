"""Why photos matched: the regions that satisfied a query, and the score of each of its parts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cbir.search.answers import Explanation, Region
from cbir.search.index.columns import Floats, Rows
from cbir.search.scoring.metadata import Condition
from cbir.search.scoring.nouns import can_be_placed
from cbir.search.scoring.regions import Regions, best_of
from cbir.search.scoring.scorer import Scorer
from indexer.vision.evidence import SEGMENT
from ontology import Ontology, tree
from ontology.tree import And, Block, Concept, Like, Not, Or, Query, Related, Test, Xor

SHOWN = 0.4  # a region is shown if believed this much, or nearly as much as its photo
MOST_SHOWN = 24


def matching_regions(
    scorer: Scorer, ontology: Ontology, query: Query, rows: Rows, scores: Floats
) -> list[list[Region]]:
    """For each photo, the regions that made it match, best first."""
    floors = np.minimum(SHOWN, 0.9 * scores)
    floor = float(floors.min())
    shown: list[dict[int, Region]] = [{} for _ in rows]
    for block in (part for part in _wanted(query) if isinstance(part, Block)):
        if block.noun and not can_be_placed(block.noun) and not block.test:
            continue
        found = scorer.regions(block, rows, floor, distinct=True)
        found = found.take(np.flatnonzero(found.belief >= floors.take(found.slots)))
        for regions in found, *_partners(scorer, block.test, found, floor):
            labels = scorer.index.region_labels(regions.ids)
            names = {label: word_for(ontology, label) for label in set(labels)}
            boxes = regions.fraction("box").astype(float).round(4).tolist()
            for slot, region, label, belief, box in zip(
                regions.slots.tolist(),
                regions.ids.tolist(),
                labels,
                regions.belief.astype(float).round(4).tolist(),
                boxes,
                strict=True,
            ):
                shown[slot].setdefault(region, Region(names[label], belief, tuple(box)))
    listed = [list(each.values()) for each in shown]
    for like in (part for part in _wanted(query) if isinstance(part, Like)):
        for slot, similar in scorer.likeness.regions(like, rows):
            listed[slot].append(similar)
    return [sorted(each, key=lambda region: -region.score)[:MOST_SHOWN] for each in listed]


def word_for(ontology: Ontology, label: str) -> str:
    concept = None if label == SEGMENT else ontology.concept_for(label)
    return concept.name if concept else "region"


def _wanted(query: Query) -> Iterator[Block | Like]:
    match query:
        case Block() | Like():
            yield query
        case tree.Count(block) | tree.Amount(block):
            yield block
        case And(parts) | Or(parts) | Xor(parts):
            for part in parts:
                yield from _wanted(part)


def _partners(scorer: Scorer, test: Test | None, found: Regions, floor: float) -> Iterator[Regions]:
    """The region that best completes each of the test's relations."""
    match test:
        case And(parts) | Or(parts) | Xor(parts):
            for part in parts:
                yield from _partners(scorer, part, found, floor)
        case Related(relations, other):
            for block in [other] if isinstance(other, Block) else other.parts:
                pairs = scorer.pairs(found, block, floor)
                strength = pairs.strength(relations)
                best = best_of(strength, pairs.first, len(found)).take(pairs.first)
                yield pairs.others.take(
                    np.unique(pairs.second[strength >= np.maximum(best, floor)])
                )


def explain(scorer: Scorer, ontology: Ontology, query: Query, rows: Rows) -> list[Explanation]:
    """For each photo, the query's tree with the probability of every node."""
    children: list[list[Explanation]] = []
    seen = np.full(len(rows), isinstance(query, Condition))
    scores = scorer.score(query, rows)
    match query:
        case And(parts) | Or(parts) | Xor(parts):
            children = [explain(scorer, ontology, part, rows) for part in parts]
        case Not(part):
            children = [explain(scorer, ontology, part, rows)]
        case tree.Count(block) | tree.Amount(block):
            children = [explain(scorer, ontology, block, rows)]
        case Block(Concept() as concept, None):
            seen = scorer.lookups.detected(concept, rows) >= scores
            if 0 < len(concept.definitions) <= 3:
                children = [explain(scorer, ontology, x, rows) for x in concept.definitions]
        case Block(noun, test) if test:
            children = [explain(scorer, ontology, Block(noun), rows)] if noun else []
            children += _explain_tests(scorer, ontology, query, rows)
    description = ontology.write(query)
    return [
        Explanation(description, round(float(score), 4), bool(saw), list(parts))
        for score, saw, *parts in zip(scores, seen, *children, strict=True)
    ]


def _explain_tests(
    scorer: Scorer, ontology: Ontology, block: Block, rows: Rows
) -> Iterator[list[Explanation]]:
    """How each photo's best region did in each of the block's tests."""
    best = scorer.regions(block, rows).best_only()
    for test in filter(None, block.test.parts if isinstance(block.test, And) else [block.test]):
        description = ontology.write(test)
        values = best.total(scorer.fit(test, best, block.noun))
        seen = isinstance(test, tree.Trait | tree.Shade)
        yield [Explanation(description, round(float(value), 4), seen) for value in values]

"""A slow and obvious scorer: one photo at a time, in plain Python, with nothing pruned."""

import itertools
import math
from dataclasses import dataclass

from cbir.search.scoring import looks
from cbir.search.scoring.scorer import UNPLACED, UNSEEN
from ontology import tree
from ontology.tree import And, Block, Not, Or, Related, Relation, Xor


@dataclass(frozen=True, eq=False)
class Thing:
    label: str
    p: float
    box: tuple
    red: float

    def centre(self, axis):
        return (self.box[axis] + self.box[axis + 2]) / 2

    @property
    def area(self):
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])


def positive(margin, doubt):
    return 1 / (1 + math.exp(max(-30, min(30, -margin / doubt))))


def joined(node, value):
    match node:
        case And(parts):
            return math.prod(map(value, parts))
        case Or(parts):
            return max(map(value, parts))
        case Not(part):
            return 1 - value(part)
        case Xor(parts):
            values = list(map(value, parts))
            return max(
                math.prod(p if i == chosen else 1 - p for i, p in enumerate(values))
                for chosen in range(len(values))
            )
    raise AssertionError(node)


def score(query, photo):
    match query:
        case Block(_, None):
            return max([UNSEEN, *(belief for _, belief in fitting(query, photo))])
        case Block():
            return max([unplaced(query, photo), *(belief for _, belief in fitting(query, photo))])
        case tree.Count(block, low, high):
            beliefs = [belief for _, belief in fitting(block, photo)]
            least = unplaced(block, photo)
            return max(least, count(beliefs, low, math.inf if high is None else high))
    return joined(query, lambda part: score(part, photo))


def unplaced(block, photo):
    nouns = [block.noun, *partners(block.test)]
    return UNPLACED * math.prod(score(Block(noun), photo) for noun in nouns)


def partners(test):
    match test:
        case Related(_, Block(noun)):
            return [noun]
        case And(parts):
            return [noun for part in parts for noun in partners(part)]
    return []


def count(beliefs, low, high):
    best = max(beliefs, default=0)
    within = 0
    for real in itertools.product([False, True], repeat=len(beliefs)):
        if low <= sum(real) <= high:
            chances = (belief / max(best, 1e-6) for belief in beliefs)
            within += math.prod(p if r else 1 - p for p, r in zip(chances, real, strict=True))
    return best * within + (1 - best) * (low == 0)


def fitting(block, photo):
    speck = looks.SPECK * looks.asks_of_pixels(block.test)

    def passing(thing):
        return fit(block.test, thing, photo) * thing.area / (thing.area + speck)

    return [
        (thing, thing.p * (passing(thing) if block.test else 1))
        for thing in photo
        if thing.label in block.noun.detectors + block.noun.narrower
    ]


def fit(test, thing, photo):
    match test:
        case tree.Trait():
            return (round(255 * thing.red) + 1) / 256
        case tree.Size(low, high):
            above = positive(math.log(thing.area / low), looks.SIZE_DOUBT) if low else 1
            below = positive(math.log(high / thing.area), looks.SIZE_DOUBT) if high < 1 else 1
            return above * below
        case tree.Place(zone):
            margins = [thing.centre(axis) - zone[axis] for axis in (0, 1) if zone[axis] > 0]
            margins += [
                zone[axis + 2] - thing.centre(axis) for axis in (0, 1) if zone[axis + 2] < 1
            ]
            return math.prod(positive(margin, looks.PLACE_DOUBT) for margin in margins)
        case Related(kinds, Block() as block):
            return max(
                (
                    belief * math.prod(holds(kind, thing, other) for kind in kinds)
                    for other, belief in fitting(block, photo)
                    if other is not thing
                ),
                default=0,
            )
        case Related(kinds, others):
            return joined(others, lambda block: fit(Related(kinds, block), thing, photo))
    return joined(test, lambda part: fit(part, thing, photo))


def holds(relation, a, b):
    match relation:
        case Relation("above"):
            return positive(b.centre(1) - a.centre(1), 0.02)
        case Relation("right of"):
            return positive(a.centre(0) - b.centre(0), 0.02)
        case Relation("larger than"):
            return positive(math.log(a.area / b.area), 0.3)
        case Relation("close to"):
            gaps = (max(a.box[i] - b.box[i + 2], b.box[i] - a.box[i + 2], 0) for i in (0, 1))
            return positive(0.08 - math.hypot(*gaps), 0.03)
    raise AssertionError(relation)

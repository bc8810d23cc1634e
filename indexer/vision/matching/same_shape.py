"""The same shape: matching parts to those of one prototype, in pairs of pairs (Jogan).

Each part of the prototype is tied to the part of the target that looks most like it. Two ties
whose parts lie alike in both photos make one tie between larger parts, and so on up. Few chance
ties find partners all the way, so the score is what is left at the top.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from indexer.vision.arrays import Array
from indexer.vision.matching import edge_parts
from indexer.vision.matching.result import Match, Parts, matched
from indexer.vision.regions.arrays import Pixels

SIDE = edge_parts.SIDE
LEVELS = 5
NEIGHBOURS = 30
SLACK = 0.25  # how far a pair may be bent, relative to its size
SAME_POSE = 0.1


@dataclass(frozen=True)
class Shape:
    parts: Parts

    @cached_property
    def perfect(self) -> float:
        """Its match with itself: a cluttered prototype must score no higher than a plain one."""
        return _compare(self.parts, self.parts, mirror=False).weight


class Ties(NamedTuple):
    """Each is a part of the prototype and a part of the target, at one level."""

    here: Array  # its centre in the prototype, from the middle of all parts
    there: Array  # its centre in the target
    radii: Array  # in the prototype
    turns: Array  # complex: the rotation and scaling that take it to the target
    weights: Array  # from 0 to 1: how alike the two parts are
    members: Array  # [ties, 2 ** level]: the prototype's simple parts that it is made of


class Outcome(NamedTuple):
    weight: float
    own: Array  # the simple parts that were matched, in each photo
    theirs: Array


def prepare(pixels: Pixels) -> Shape:
    return Shape(edge_parts.find(pixels))


def match(prototype: Shape, target: Shape) -> Match:
    """At any place, size and angle, and facing either way."""
    if not len(prototype.parts.looks) or not len(target.parts.looks):
        return Match()
    either_way = (_compare(prototype.parts, target.parts, mirror) for mirror in (False, True))
    weight, own, theirs = max(either_way, key=lambda outcome: outcome.weight)
    if not weight or not prototype.perfect:
        return Match()
    return matched(weight / prototype.perfect, prototype.parts, own, target.parts, theirs)


def _compare(prototype: Parts, target: Parts, mirror: bool) -> Outcome:
    offsets = prototype.centres - prototype.centres.mean()
    arms, looks = prototype.arms, prototype.looks
    if mirror:
        offsets, arms, looks = offsets.conj(), arms.conj(), edge_parts.mirrored(looks)
    facing, backing = looks @ target.looks.T, edge_parts.turned(looks) @ target.looks.T
    likeness = np.maximum(facing, backing)
    own, theirs = np.arange(len(looks)), likeness.argmax(1)
    sides = np.where(facing[own, theirs] >= backing[own, theirs], 1, -1)
    ties = Ties(
        offsets.astype(np.complex64),
        target.centres[theirs].astype(np.complex64),
        np.abs(arms),
        (sides * target.arms[theirs] / arms).astype(np.complex64),
        likeness[own, theirs].clip(0) ** 4,  # any two stretches of edge are somewhat alike
        own[:, None],
    )
    for _ in range(LEVELS - 1):
        ties = _pair_up(ties)
        if not len(ties.weights):
            return Outcome(0, own[:0], own[:0])
    poses = _poses(ties)
    together = np.square(poses[:, None] - poses).sum(2) < SAME_POSE
    best = (together @ ties.weights).argmax()
    found = np.unique(ties.members[together[best]])
    # One stray part among sixteen hardly spoils a tie, but it would stretch the box.
    expected = ties.there[best] + ties.turns[best] * (offsets[found] - ties.here[best])
    errors = np.abs(target.centres[theirs[found]] - expected)
    found = found[errors <= 2 * np.median(errors) + edge_parts.SPACING]
    return Outcome(float(ties.weights.sum()), found, theirs[found])


def _poses(ties: Ties) -> Array:
    """Where each tie would put the whole prototype, and at what angle and size."""
    scales = np.abs(ties.turns)
    middles = (ties.there - ties.turns * ties.here) / (SIDE / 2)
    angles = ties.turns / scales
    return np.column_stack([middles.real, middles.imag, angles.real, angles.imag, np.log(scales)])


def _neighbours(ties: Ties) -> tuple[Array, Array]:
    """For each tie, those nearest in pose, and whether each is made of mostly other parts."""
    owned = np.zeros((len(ties.members), ties.members.max() + 1), np.float32)
    np.put_along_axis(owned, ties.members, 1, axis=1)
    repeats = owned @ owned.T > ties.members.shape[1] // 4
    poses = _poses(ties)
    distances = np.square(poses).sum(1) - 2 * poses @ poses.T + np.float32(1e3) * repeats
    nearest = np.argpartition(distances, min(NEIGHBOURS, len(poses) - 1))[:, :NEIGHBOURS]
    return nearest, ~np.take_along_axis(repeats, nearest, axis=1)


def _pair_up(ties: Ties) -> Ties:
    """The next level: each tie joined with whichever of its neighbours agrees with it best."""
    others, fresh = _neighbours(ties)
    here, there = ties.here[others] - ties.here[:, None], ties.there[others] - ties.there[:, None]
    first, second = ties.radii[:, None] ** 2, ties.radii[others] ** 2
    areas = np.abs(ties.turns) ** 2
    spread_here = first + second + np.abs(here) ** 2 / 2
    spread_there = first * areas[:, None] + second * areas[others] + np.abs(there) ** 2 / 2
    # A pair's signature is its parts' relative size, distance and angles. Two signatures agree as
    # far as one rotation and scaling, fitted by least squares, takes one pair onto the other.
    turns = first * ties.turns[:, None] + second * ties.turns[others] + here.conj() * there / 2
    turns /= spread_here
    misfit = 1 - np.abs(turns) ** 2 * spread_here / spread_there
    agreement = (1 - misfit / SLACK**2).clip(0) * fresh
    weights = agreement * (ties.weights[:, None] + ties.weights[others]) / 2

    a = np.flatnonzero(weights.any(1))
    best = a, weights[a].argmax(1)
    b = others[best]
    return Ties(
        (ties.here[a] + ties.here[b]) / 2,
        (ties.there[a] + ties.there[b]) / 2,
        np.sqrt(spread_here[best] / 2),
        turns[best],
        weights[best],
        np.hstack([ties.members[a], ties.members[b]]),
    )

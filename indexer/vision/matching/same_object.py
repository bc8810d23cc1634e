"""The very same object or print: SIFT keypoints, the ratio test and RANSAC (Lowe)."""

from __future__ import annotations

import cv2
import numpy as np

from indexer.vision.arrays import Array
from indexer.vision.matching.result import Match, Parts, matched
from indexer.vision.regions.arrays import Pixels, shrink

SIDE = 448
MOST_KEYPOINTS = 1000
RATIO = 0.85
TOLERANCE = 0.015  # of the target's long side
BY_CHANCE = 4  # this many agreeing keypoints mean nothing
EVEN_ODDS = 8  # and this many make a score of a half


def prepare(pixels: Pixels) -> Parts:
    grey = cv2.cvtColor(shrink(pixels, SIDE), cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT.create(MOST_KEYPOINTS, contrastThreshold=0.02)
    points, found = sift.detectAndCompute(grey, None)
    looks = np.asarray(found if points else np.zeros((0, 128)), np.float32)
    return Parts(
        np.array([complex(*point.pt) for point in points]),
        # A descriptor sees well past the blob that it is centred on.
        np.array([2 * point.size * np.exp(1j * np.radians(point.angle)) for point in points]),
        np.sqrt(looks / (looks.sum(1, keepdims=True) + 1e-6)),  # RootSIFT
        width=grey.shape[1],
        height=grey.shape[0],
    )


def match(prototype: Parts, target: Parts) -> Match:
    if min(len(prototype.looks), len(target.looks)) <= BY_CHANCE:
        return Match()
    own, theirs = _distinctive(prototype.looks @ target.looks.T)
    if len(own) <= BY_CHANCE:
        return Match()
    agree = _agreeing(prototype, own, target, theirs)
    own, theirs = own[agree], theirs[agree]
    # SIFT gives a spot a keypoint for each strong orientation, but it is one piece of evidence.
    spots = min(len(np.unique(prototype.centres[own])), len(np.unique(target.centres[theirs])))
    if spots <= BY_CHANCE:
        return Match()
    score = (spots - BY_CHANCE) / (spots + EVEN_ODDS - 2 * BY_CHANCE)
    return matched(score, prototype, own, target, theirs)


def _distinctive(similarity: Array) -> tuple[Array, Array]:
    """The keypoints that are each other's best match, and clearly better than the next best."""
    own, theirs = np.arange(len(similarity)), similarity.argmax(1)
    best = similarity[own, theirs]
    mutual = best >= similarity.max(0)[theirs]
    similarity[own, theirs] = -1
    kept = mutual & (1 - best < RATIO**2 * (1 - similarity.max(1)))
    return own[kept], theirs[kept]


def _agreeing(prototype: Parts, own: Array, target: Parts, theirs: Array) -> Array:
    """Which pairs one change of viewpoint explains, in place, size and orientation."""
    source, destination = prototype.centres[own], target.centres[theirs]
    tolerance = TOLERANCE * max(target.width, target.height)
    # RANSAC draws four pairs at a time, so first drop those that hardly any other supports.
    turns = target.arms[theirs] / prototype.arms[own]
    expected = turns[:, None] * (source - source[:, None])
    error = np.abs(destination - destination[:, None] - expected)
    supports = (error < tolerance + 0.35 * np.abs(expected)) & _near(turns, turns[:, None])
    likely = np.flatnonzero(supports.sum(1) >= 3)
    if len(likely) <= BY_CHANCE:
        return np.zeros(len(own), bool)
    points = (np.column_stack([z.real, z.imag])[likely] for z in (source, destination))
    homography, _ = cv2.findHomography(next(points), next(points), cv2.RANSAC, tolerance)
    if homography is None:
        return np.zeros(len(own), bool)

    def project(z: Array) -> Array:
        x, y, depth = np.asarray(homography) @ np.array([z.real, z.imag, np.ones(len(z))])
        return np.asarray((x + 1j * y) / (depth + 1e-12))

    # Four points fit some homography however they lie; their sizes and angles seldom do.
    arms = project(source + prototype.arms[own]) - project(source)
    placed = np.abs(project(source) - destination) < tolerance
    return np.asarray(placed & _near(arms, target.arms[theirs]))


def _near(first: Array, second: Array) -> Array:
    """Whether two complex numbers are within about 30° and a factor of 1.6."""
    return np.asarray(np.abs(first - second) ** 2 < 0.3 * np.abs(first * second))

"""What saying "this is not a dog" does to a search for dogs: to that photo, and to its like."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from cbir.search.index.columns import Floats, Rows
from cbir.search.index.segment import Segment
from cbir.search.index.snapshot import Index
from cbir.search.likeness import judges
from cbir.search.likeness.lessons import Lesson
from cbir.search.likeness.scanning import FAINT, log_odds
from cbir.search.likeness.tables import Judged, table
from indexer.vision.arrays import sigmoid

# The most that a look-alike of a false alarm loses, which leaves a sure hit above the cut-off.
DEMOTION = 0.55


class Demotions(NamedTuple):
    rows: Rows
    factors: Floats


def factors(index: Index, corrected: Lesson, taught: Lesson) -> Floats:
    """What to multiply each row's probability of a word by, given all that was said of the word."""
    column = np.ones(index.size, np.float32)
    rows, demoted = corrected.derived(index, "look-alikes", lambda: _demotions(index, corrected))
    column[rows] = demoted
    column[taught.rows(index, True)] = 1
    column[taught.rows(index, False)] = column[corrected.rows(index, False)] = 0
    return column


def _demotions(index: Index, corrected: Lesson) -> Demotions:
    likeness = np.zeros(index.size, np.float32)
    for own, (rows, odds) in _resembling(index, corrected):
        np.maximum.at(likeness[own], rows, sigmoid(odds))
    rows = np.flatnonzero(likeness >= FAINT)
    return Demotions(rows, 1 - np.float32(DEMOTION) * likeness.take(rows))


def _resembling(index: Index, corrected: Lesson) -> Iterator[tuple[slice, Judged]]:
    false_alarms = [vector.tobytes() for vector in corrected.examples.vectors]
    for segment, own in index:
        for false_alarm in false_alarms:
            if len((found := _look_alikes(segment, false_alarm)).rows):
                yield own, found


# By segment, so that neither a new photo nor a new correction means searching everything again.
@cached(
    LRUCache(64 * 2**20, getsizeof=lambda found: 600 + 12 * len(found.rows)),
    key=lambda segment, false_alarm: (segment.name, false_alarm),
    lock=threading.Lock(),
)
def _look_alikes(segment: Segment, false_alarm: bytes) -> Judged:
    probe = judges.by_cosine(np.frombuffer(false_alarm, np.float32), judges.LOOK_ALIKE)
    within = table(segment, probe.space)
    return within.judged(probe, within.estimated(probe, log_odds(FAINT)).rows)

"""The regions in which a concept's own detectors saw it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cbir.search.index.columns import Rows
from cbir.search.scoring.lookups import Lookups
from cbir.search.scoring.regions import Regions
from cbir.search.scoring.witnesses import CLASSIFIER, THOROUGH, witnesses
from ontology.tree import Concept

UNSURE = 0.5
ROUNDING = 1e-3


def sighted(lookups: Lookups, concept: Concept, rows: Rows, floor: float) -> Regions:
    """One for each thing. The classifier's loose box stands in where no detector is sure."""
    thorough, guessed = witnesses(concept).of(*THOROUGH), witnesses(concept).of(CLASSIFIER)
    found = Regions.labelled(lookups.index, thorough, rows, min(floor, UNSURE))
    if len(thorough) > 1:
        found = found.without_twins()
    if guessed:
        found = _with_stand_ins(lookups, concept, found, floor)
    return found.reaching(floor) if floor > UNSURE else found


def _with_stand_ins(lookups: Lookups, concept: Concept, found: Regions, floor: float) -> Regions:
    rows, best = found.rows, found.best()
    there = lookups.detected(concept, rows)
    missed = np.flatnonzero((best < UNSURE) & (there > best + ROUNDING) & (there >= floor))
    if not len(missed):
        return found
    labels = witnesses(concept).of(CLASSIFIER)
    guesses = Regions.labelled(found.index, labels, rows.take(missed), 0).best_only()
    guesses = guesses.widened(rows, missed)
    return found.replaced_by(replace(guesses, belief=there.take(guesses.slots)))

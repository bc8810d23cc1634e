"""What a server does before its first search, so that nobody waits for it."""

from __future__ import annotations

import threading
import time
from contextlib import closing, suppress

from django.db import connection

from cbir.search.index import loops, residency, snapshot
from cbir.search.index.scores import likely_counts
from cbir.search.index.snapshot import Index
from cbir.search.ranking import DEFAULT_CUTOFF
from cbir.search.scoring.scorer import Scorer
from cbir.words.store import current_ontology
from ontology.errors import QueryError

SPARE_SECONDS = 7
REHEARSAL = "exactly 2 people or person above car or animal"  # which runs every loop of scoring


def warm() -> None:
    """Call it before starting threads. A small library can be searched meanwhile."""
    residency.ready_heap()
    deadline, index = time.monotonic() + SPARE_SECONDS, _published()
    (rehearsal := threading.Thread(target=_rehearse)).start()
    if index:
        residency.read_ahead(index, deadline)
        if index.size > snapshot.LARGE:
            rehearsal.join(deadline - time.monotonic())


def _published() -> Index | None:
    with suppress(*snapshot.DAMAGE):  # which the publisher will mend
        return index if (index := snapshot.load()).size else None
    return None


def _rehearse() -> None:
    """As soon as there are photos to do it with."""
    while not (index := _published()):
        threading.main_thread().join(1)
        if not threading.main_thread().is_alive():
            return
    # A user may have given those words other meanings.
    with closing(connection), loops.rehearsing(), suppress(QueryError):
        likely_counts(index, index.rows[:0])
        query = current_ontology().read(REHEARSAL).tree
        Scorer(index).score(query, index.rows[:1000], DEFAULT_CUTOFF)

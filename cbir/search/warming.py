"""What a server does before its first search, so that nobody waits for it."""

from __future__ import annotations

import time
from contextlib import suppress

from cbir.search.index import residency, snapshot
from cbir.search.index.loops import compile_loops
from cbir.search.scoring.scorer import Scorer
from cbir.words.store import current_ontology
from ontology.errors import QueryError

SPARE_SECONDS = 5
REHEARSAL = "exactly 2 people or person above car or animal"  # between them, they run every loop


def warm() -> None:
    """Call it before starting threads."""
    deadline = time.monotonic() + SPARE_SECONDS
    residency.ready_heap()
    compile_loops()
    with suppress(*snapshot.DAMAGE, QueryError):  # the publisher will mend an index
        index = snapshot.load()
        if index.size:
            Scorer(index).score(current_ontology().read(REHEARSAL).tree, index.rows[:1000], 0.4)
        residency.read_ahead(index, deadline)

"""Which parts of a large index a server keeps in memory."""

from __future__ import annotations

import mmap
import time

import numpy as np
import psutil

from cbir.search.index.snapshot import Index
from indexer import sql
from indexer.heap import reuse_memory
from indexer.models import Photo
from indexer.vision.evidence import SPACES

# What nearly every search reads. Footprints, traits and other vectors are read as they are needed.
HOT = (
    *("score.by_row", "score.row", "score.value", "region.by_row", "region.row"),
    *("region.probability", "region.area", "region.centre.0", "region.centre.1"),
    *("region.twin", "region.box", f"vector.{SPACES['content']}"),
)
HEAP = 96 * 2**20  # what a heavy search needs
MOST_RESIDENT = 2.75e9  # bytes


def ready_heap() -> None:
    """Grow it now, and not while the first searches wait."""
    reuse_memory()
    _ = [np.ones(2**23, np.uint8) for _ in range(HEAP // 2**23)]


def read_ahead(index: Index, deadline: float) -> None:
    """Read what the first searches would wait for, until that `time.monotonic`."""
    sql.rows(f"SELECT SUM(width) FROM {Photo._meta.db_table} WHERE id <= 2000000")
    for name in HOT:
        for segment in index.segments:
            if name in segment.columns and time.monotonic() < deadline:
                segment.columns[name].ravel().view(np.uint8)[:: mmap.PAGESIZE].sum()


def trim(index: Index) -> None:
    """Searches by example touch pages all over the segments. Leave those to the system's cache."""
    if hasattr(mmap, "MADV_DONTNEED") and psutil.Process().memory_info().rss > MOST_RESIDENT:
        for segment in index.segments:
            segment.memory.madvise(mmap.MADV_DONTNEED)

"""Evidence and meaning to ranked photos."""

from cbir.search.browsing import overview, photo_counts, sightings
from cbir.search.engine import all_matches, matching_ids, search, with_examples
from cbir.search.warming import warm

__all__ = [
    "all_matches",
    "matching_ids",
    "overview",
    "photo_counts",
    "search",
    "sightings",
    "warm",
    "with_examples",
]

"""Evidence and meaning to ranked photos."""

from cbir.search.browsing import overview, photo_counts, sightings
from cbir.search.engine import all_matches, matching_ids, search, with_examples

__all__ = [
    "all_matches",
    "matching_ids",
    "overview",
    "photo_counts",
    "search",
    "sightings",
    "with_examples",
]

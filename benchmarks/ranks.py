"""What the benchmarks of asking with pictures share: photos' ids, rankings and uploads."""

from __future__ import annotations

import io
from collections.abc import Collection

from PIL import Image

from benchmarks import stopwatch
from cbir.search import matching_ids, search
from cbir.search.likeness import uploads
from indexer.models import Photo
from ontology.tree import Box


def ids_by_name() -> dict[str, int]:
    return dict(Photo.objects.order_by("name").values_list("name", "id"))


def ranked(query: str, left_out: Collection[int] = ()) -> list[int]:
    return [photo for photo in matching_ids(query, min_score=0) if photo not in left_out]


def seconds(query: str) -> float:
    return stopwatch.seconds(search, query)


def like_region(example: int | str, box: Box) -> str:
    edges = (f"{min(max(edge, 0), 1):.3f}" for edge in box)
    return f"like:{example} region:{','.join(edges)}"


def uploaded(image: Image.Image) -> str:
    image.save(encoded := io.BytesIO(), "PNG" if image.has_transparency_data else "JPEG")
    return uploads.keep(encoded.getvalue())

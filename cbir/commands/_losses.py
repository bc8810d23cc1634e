"""The example pictures that saved searches need, and that the data folder has lost."""

from __future__ import annotations

from pathlib import Path

from cbir.saved.models import SavedSearch
from cbir.search.likeness import uploads


def lost_examples() -> dict[Path, str]:
    """Where each should be, and what to tell the user."""
    return {
        path: (
            f"The example picture of {saved.account}'s saved search {saved.name!r} is missing or "
            "damaged. Replace or delete that search, or restore a backup."
        )
        for saved in SavedSearch.objects.select_related("account").order_by("id")
        for upload in uploads.named_in(saved.q)
        if not _is_whole(path := uploads.folder() / f"{upload}.png")
    }


def _is_whole(png: Path) -> bool:
    from PIL import Image

    try:
        with Image.open(png, formats=["PNG"]) as image:
            image.verify()
    except (OSError, SyntaxError):  # which is what Pillow calls a wrong checksum
        return False
    return True

"""Files → pixels as a viewer shows them: upright, in sRGB, opaque. No Django."""

from __future__ import annotations

from pathlib import Path

from PIL import Image

from indexer.decoding.picture import Picture, opened, shrunk, use_one_thread

__all__ = ["Picture", "decode", "opened", "shrunk", "use_one_thread"]


def decode(source: Path | bytes, side: int) -> Image.Image:
    """The picture, at most `side` pixels long. Raises `UnreadablePhoto` or `PhotoOffline`."""
    with opened(source) as picture:
        return picture.render(side)

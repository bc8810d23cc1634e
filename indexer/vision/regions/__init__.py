"""Classical vision: dividing a photo into regions, and saying how each of them looks.

Every function takes `pixels`, an upright sRGB array of height × width × 3 bytes.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from indexer.vision import heads

if TYPE_CHECKING:
    from indexer.vision.regions.description import Describer
    from indexer.vision.regions.segmentation import segment
    from indexer.vision.regions.summary import layout_of, summarise

__all__ = ["VERSION", "Describer", "layout_of", "segment", "summarise"]

# Analysers put this in their own versions: raise the number whenever a result here changes.
VERSION = f"regions-3-{heads.version('colours')[:8]}"

_MODULES = {
    "Describer": "description",
    "layout_of": "summary",
    "segment": "segmentation",
    "summarise": "summary",
}


def __getattr__(name: str) -> object:
    # A search reads the version, and has no time to load OpenCV.
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

"""Text in photos, read by RapidOCR when that optional extra is installed."""

from __future__ import annotations

import os
from functools import cache
from importlib import metadata, resources, util
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from indexer.errors import ModelUnavailable
from indexer.vision import heads
from indexer.vision.arrays import Array, sigmoid
from indexer.vision.evidence import Findings
from indexer.vision.networks import runtime
from indexer.vision.networks.store import DINOV2, DINOV2_POSITIONS

if TYPE_CHECKING:
    from PIL import Image

    from indexer.vision.view import View

HEAD = "text"
WORTH_READING = 0.15
SURE_ENOUGH = 0.7
SMALLEST_SIDE = 16
MOST_LINES = 300
# These come inside the package. Naming them keeps RapidOCR from ever trying to download one.
MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}


class Line(NamedTuple):
    text: str
    corners: Array  # [4, 2], in fractions of the photo


class Reader:
    name = "text"

    @property
    def version(self) -> str:
        return f"1-{metadata.version('rapidocr')}-{DINOV2.version}-{heads.version(HEAD)[:8]}"

    def prepare(self) -> None:
        for network in DINOV2, DINOV2_POSITIONS:
            runtime.folder(network)
        _engine()

    def find(self, view: View) -> Findings:
        lines = read(view.image) if promise(view) >= WORTH_READING else []
        return Findings(text="\n".join(line.text for line in lines))


def analysers() -> tuple[Reader, ...]:
    refused = os.environ.get("CBIR_OCR", "").strip().lower() in ("0", "false", "no", "off")
    return (Reader(),) if not refused and util.find_spec("rapidocr") else ()


def promise(view: View) -> float:
    """How much the likeliest patch looks like writing. The study has the patches already."""
    return float(sigmoid(view.head(HEAD)(view.textured_patches)).max())


def read(image: Image.Image) -> list[Line]:
    if min(image.size) < SMALLEST_SIDE:
        return []
    found = _engine()(image)
    if not getattr(found, "txts", None):  # the type of its answer depends on how far it got
        return []
    lines = map(Line, map(str.strip, found.txts), found.boxes / np.array(image.size))
    # A lone character is nearly always a wheel, a window or a fence.
    return [line for line in lines if len(line.text) > 1]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    folder = resources.files("rapidocr") / "models"
    if not all((folder / name).is_file() for name in MODELS.values()):
        raise ModelUnavailable(
            f"RapidOCR's models are missing from {folder}. Install the `ocr` extra again, "
            "or set CBIR_OCR=off to leave text unread."
        )
    settings = {
        "Global.log_level": "error",
        "Global.text_score": SURE_ENOUGH,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "Det.limit_type": "max",
        "Det.limit_side_len": 800,
        "Det.max_candidates": MOST_LINES,
    }
    paths = {f"{stage}.model_path": str(folder / name) for stage, name in MODELS.items()}
    return RapidOCR(params=settings | paths)

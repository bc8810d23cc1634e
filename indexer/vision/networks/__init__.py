"""The pretrained networks: fetched once, converted to ONNX, and run without PyTorch."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol


class Preparable(Protocol):
    def prepare(self) -> None: ...


def ensure_ready(analysers: Iterable[Preparable]) -> None:
    """Download and convert whatever these analysers need, or raise ModelUnavailable."""
    for analyser in analysers:
        analyser.prepare()

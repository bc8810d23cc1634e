"""Running `cbir` as a user would, on the library in CBIR_DATA_DIR or on one that is thrown away."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

CBIR = sys.executable, "-m", "cbir"


def cbir(*args: str, env: Mapping[str, str] | None = None) -> str:
    return subprocess.check_output([*CBIR, *args], env=env, text=True).strip()


@contextmanager
def scratch_library() -> Iterator[tuple[Path, Mapping[str, str]]]:
    """An empty folder for its photos, and the environment of a process that is to use it."""
    with tempfile.TemporaryDirectory() as scratch:
        (photos := Path(scratch, "photos")).mkdir()
        own = {"CBIR_DATA_DIR": f"{scratch}/data", "CBIR_DATABASE_URL": "", "CBIR_BROKER_URL": ""}
        yield photos, os.environ | own

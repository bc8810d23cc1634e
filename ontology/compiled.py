"""Keeps the shipped vocabulary and grammar on disk, to be parsed only when they change."""

from __future__ import annotations

import hashlib
import pickle
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import lark

from ontology.entries import Entry
from ontology.language.grammar import GRAMMAR, compile_grammar
from ontology.lexicon import Lexicon

HERE = Path(__file__).parent
VOCABULARY = sorted((HERE / "vocabulary").glob("*.ttl"))
COMPILERS = [HERE / f"{name}.py" for name in ("compiled", "entries", "lexicon", "turtle")]

Compiled: TypeAlias = tuple[list[Entry], Lexicon, bytes]


def load(cache_dir: Path) -> Compiled:
    sources = b"".join(path.read_bytes() for path in (*VOCABULARY, GRAMMAR, *COMPILERS))
    digest = hashlib.sha256(sources + lark.__version__.encode()).hexdigest()[:16]
    path = cache_dir / f"vocabulary-{digest}.pickle"
    try:
        compiled: Compiled = pickle.loads(path.read_bytes())
    except (OSError, EOFError, ValueError, pickle.UnpicklingError):
        compiled = _compile()
        with suppress(OSError):  # without a cache, starting is only slower
            _save(compiled, path)
    return compiled


def _compile() -> Compiled:
    from ontology.turtle import read_turtle

    entries = read_turtle(path.read_text(encoding="utf-8") for path in VOCABULARY)
    return entries, Lexicon(entries), compile_grammar()


def _save(compiled: Compiled, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for stale in path.parent.glob("vocabulary-*.pickle"):
        stale.unlink(missing_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        pickle.dump(compiled, file)
    Path(file.name).replace(path)

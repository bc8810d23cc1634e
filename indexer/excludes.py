"""Patterns for what a folder leaves out: those of .gitignore, read as people type them.

A pattern that silently matched nothing would put private photos in the index. No Django.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from indexer import paths
from indexer.errors import IndexerError

MAX_PATTERNS, MAX_WILDCARDS = 200, 8
UNPRINTABLE = "[\0-\x1f\x7f\ud800-\udfff]"


def tidied(patterns: Sequence[str], root: Path) -> list[str]:
    """As they are stored and shown. Raises `IndexerError` for one that cannot be used."""
    kept = list(dict.fromkeys(filter(None, (_tidied(pattern, root) for pattern in patterns))))
    if len(kept) > MAX_PATTERNS:
        raise IndexerError(f"A folder may have {MAX_PATTERNS} exclude patterns. Combine some.")
    return kept


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Tests a path within the folder. That of a directory ends in a slash."""
    if not patterns:
        return lambda path: False
    lines = [re.sub("^#", r"\\#", paths.folded(pattern)) for pattern in patterns]
    # "[2019] Rome" is more likely a name than a choice of digits, so it is taken as both.
    spec = GitIgnoreSpec.from_lines(
        reading
        for line in lines
        for reading in dict.fromkeys([line, re.sub(r"(?<!\\)\[", r"\\[", line)])
    )
    return lambda path: spec.match_file(paths.folded(path))


def rebased(pattern: str, directory: str) -> str:
    """A pattern of `directory`, which ends in a slash, as the folder above has to write it."""
    negation, body = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    literal = re.sub(r"[*?\[]", r"\\\g<0>", re.sub(rf"\\|{UNPRINTABLE}", "?", directory))
    depth = "" if "/" in body.rstrip("/") else "**/"
    return f"{negation}/{literal}{depth}{body.removeprefix('/')}"


def _tidied(typed: str, root: Path) -> str:
    pattern = re.sub(r'^"(.*)"$', r"\1", typed.lstrip("\ufeff").strip())
    pattern = re.sub(r"\\(?=\w|$)", "/", pattern)  # a separator of Windows, and no escape
    if not _usable(pattern):
        raise IndexerError(
            f"{typed!a:.200} is not an exclude pattern. Write it as in .gitignore, such as "
            f"Screenshots/ or *.gif, with at most {MAX_WILDCARDS} stars."
        )
    path = Path(os.path.expanduser(pattern))  # noqa: PTH111 - never raises
    for parent in path.parents[:-1]:
        if paths.same(Path(os.path.realpath(parent)), root):  # a whole path, as a shell gives it
            return f"/{path.relative_to(parent).as_posix()}"
    return re.sub(r"^\./", "/", pattern)


def _usable(pattern: str) -> bool:
    # Each wildcard multiplies the time that a failing match takes.
    if re.search(UNPRINTABLE, pattern) or pattern.count("*") > MAX_WILDCARDS:
        return False
    try:
        matcher([pattern])
    except (ValueError, re.error):
        return False
    return True

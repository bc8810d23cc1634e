"""The English words that the ontology lacks, from WordNet. Read only when a query has one."""

from __future__ import annotations

import bisect
import gzip
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

WORD_LIST = Path(__file__).parent / "vocabulary" / "english.tsv.gz"


class EnglishWord(NamedTuple):
    # Its commonest use: `n`oun, `v`erb, `a`djective or adverb, or `p`roper name.
    part: str = "n"
    common: bool = False
    also_a_name: bool = False
    # The concept that it is a kind of, if any, and whether that is too broad to stand in for it.
    kind_of: str = ""
    loosely: bool = False


@cache
def _lines() -> list[str]:
    """Sorted lines of a word, its flags and its concept. Bisecting them beats building a dict.

    After the part of speech, `*` flags a common word, `^` a name as well, and `~` a loose kind.
    """
    return gzip.decompress(WORD_LIST.read_bytes()).decode().splitlines()


def save(words: Mapping[str, EnglishWord]) -> None:
    lines = sorted(
        f"{key}\t{x.part}{'*' * x.common}{'^' * x.also_a_name}{'~' * x.loosely}\t{x.kind_of}"
        for key, x in words.items()
    )
    WORD_LIST.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def look_up(key: str) -> EnglishWord | None:
    lines = _lines()
    at = bisect.bisect_left(lines, key + "\t")
    if at == len(lines) or not lines[at].startswith(key + "\t"):
        return None
    _, flags, kind_of = lines[at].split("\t")
    return EnglishWord(flags[0], "*" in flags, "^" in flags, kind_of, "~" in flags)


@cache
def common_words() -> list[str]:
    return [line.partition("\t")[0] for line in _lines() if "*" in line]

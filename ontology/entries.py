"""One word of the vocabulary, as a Turtle file describes it."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

ENGLISH = "en"
NOUN = "NOUN"
TOPIC = "TOPIC"  # the role of a word that only its meaning can find
TAUGHT = "taught:"  # and a name: the evidence label of a word taught by example
WORD = r"[^\W_]+(?:'[^\W_]+)*"

# A `narrower` label names something that cannot be told from the concept: `puppy` for `dog`.
LabelKind = Literal["preferred", "synonym", "plural", "narrower"]


class Label(NamedTuple):
    text: str
    lang: str = ENGLISH
    kind: LabelKind = "synonym"


@dataclass(frozen=True)
class Entry:
    name: str  # the English label that readings use
    role: str = NOUN  # the tag that the grammar sees
    value: str = ""  # which word of that role it is
    labels: tuple[Label, ...] = ()  # besides the name
    parents: tuple[str, ...] = ()
    top: bool = False  # it is meant to have no parents
    detectors: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    synsets: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()  # of a language
    bounds: tuple[str, ...] = ()  # of a relation
    converse: str = ""  # the same relation, seen from its other end
    comment: str = ""
    scope_note: str = ""  # told to whoever searches for it
    stand_in: bool = False  # a rough rule, which gives way to a user's own word of that name

    @property
    def definition(self) -> str:
        """All its definitions, as one query."""
        several = len(self.definitions) > 1
        return " or ".join(f"({x})" if several else x for x in self.definitions)

    def label(self, lang: str) -> str:
        """What to call it in a language."""
        preferred = (x.text for x in self.labels if x.lang == lang and x.kind == "preferred")
        return next(preferred, self.name)


def fold(word: str) -> str:
    """A word without its case, accents, apostrophes or possessive ending."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'").removesuffix("'s"))
    return "".join(c for c in letters if c != "'" and not unicodedata.combining(c))


def key_of(label: str) -> str:
    """The spelling under which a label is looked up. Symbols, such as `>=`, are their own."""
    words = re.findall(f"{WORD}|[&/]", unicodedata.normalize("NFC", label).replace("’", "'"))
    return (
        (" ".join(map(fold, words)) + ":" * label.endswith(":"))
        if label.strip("&") and words
        else label
    )

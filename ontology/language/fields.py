"""Conditions on a photo's texts: `folder:Rome`, `tagged Fido`, or a pasted file name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ontology.language.notes import Notes
from ontology.language.scanner import unquote
from ontology.language.senses import roles_of
from ontology.language.tokens import Token, spanning
from ontology.tree import Field, Phrase, Preference

LITTLE_WORDS = {"PREPOSITION", "RELATION", "CONJUNCTION", "PHOTO"}


def field(token: Token, name: Any, text: str) -> Token:
    if not text.strip():
        raise token.error(f"“{token.text.strip()}” needs a value after it.")
    if name == "about":
        return replace(token, tag="PHRASE", value=Phrase(text))
    if name == "prefer":
        return replace(token, tag="FACT", value=Preference(text))
    return replace(token, tag="FACT", value=Field(name, text))


def of_file(token: Token, notes: Notes) -> Token:
    """A path stands for its last part, which is the same on whatever machine it was copied."""
    last = re.split(r"[/\\]", token.text.rstrip("/\\"))[-1]
    name = "name" if token.tag == "FILE" or re.search(r"\.\w{3,4}$", last) else "folder"
    if last != token.text:
        notes.read_as(token.text, f"the {name} “{last}”")
    return field(token, name, last)


def spoken(words: list[Token]) -> Iterator[Token]:
    """`tagged Fido` is `keyword:Fido`. Only `folder` may follow its value: `the Rome folder`."""
    for i, word in enumerate(words):
        if name := _named_by(word):
            before = words[max(i - 1, 0) : i] if name == "folder" and " " not in word.text else []
            values = (x for x in [*words[i + 1 : i + 2], *before] if _is_value(x, word))
            if value := next(values, None):
                pair = sorted([word, value], key=lambda token: token.start)
                yield field(spanning(pair, "", ""), name, unquote(value.text))


def _named_by(word: Token) -> str:
    senses = word.value if word.tag == "SENSES" else []
    return next((sense.value for sense in senses if sense.role == "FIELD"), "")


def _is_value(value: Token, word: Token) -> bool:
    """Where the word may mean something else, a known word is none: `taken with friends`."""
    if value.tag in ("UNKNOWN", "QUOTE"):
        return True
    plain = value.tag in ("SENSES", "NUMBER") and not roles_of(value) & LITTLE_WORDS
    return plain and roles_of(word) == {"FIELD"}

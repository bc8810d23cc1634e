"""Tagged pieces of a query, and rewriting them by patterns of tags."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from ontology.errors import QueryError


@dataclass(frozen=True)
class Token:
    tag: str
    value: Any  # its type follows from the tag
    text: str  # as typed
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def retagged(self, tag: str) -> Token:
        return Token(tag, self.value, self.text, self.start)

    def error(self, message: str, *suggestions: str) -> QueryError:
        return QueryError(message, self.start, suggestions)


Action: TypeAlias = Callable[[list[Token]], Sequence[Token]]
Rule: TypeAlias = tuple[str, Action]

# Pieces of patterns.
END = "(CONJUNCTION | COMMA | CLOSE | $)"  # of a requirement
LINK = "(RELATION | PREPOSITION)"


def spanning(tokens: Sequence[Token], tag: str, value: object) -> Token:
    """One token in place of several. Fillers that stood between them become spaces."""
    first, *others = tokens
    text = first.text
    for token in others:
        gap = token.start - first.start - len(text)
        text += " " * (gap if gap >= 0 else 1) + token.text  # a correction may be the longer
    return Token(tag, value, text, first.start)


def text_of(tokens: Sequence[Token]) -> str:
    return " ".join(spanning(tokens, "", None).text.split())


def retag(tag: str) -> Action:
    return lambda tokens: [token.retagged(tag) for token in tokens]


def drop(tokens: list[Token]) -> list[Token]:
    return []


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    """A pattern is a regular expression over TAGS: `target`, or `before « target » after`."""
    before, target, after = re.split("[«»]", pattern) if "«" in pattern else ("", pattern, "")
    regex = f"(?:{before})(?P<target>{target})(?={after})"
    return re.compile(re.sub(r"[A-Z][A-Z_]+", r"(?:<\g<0>>)", regex), re.VERBOSE)


def _tags(tokens: Sequence[Token]) -> str:
    return "".join([f"<{token.tag}>" for token in tokens])


def rewrite(tokens: list[Token], *rules: Rule) -> list[Token]:
    """Rule by rule, replace each run that the pattern's target matches with the action's result."""
    tags = _tags(tokens)
    for pattern, action in rules:
        result: list[Token] = []
        done = 0
        for match in _compile(pattern).finditer(tags):
            first, last = (tags.count("<", 0, offset) for offset in match.span("target"))
            result += [*tokens[done:first], *action(tokens[first:last])]
            done = last
        if done:
            tokens = result + tokens[done:]
            tags = _tags(tokens)
    return tokens


def begins(tokens: Sequence[Token], pattern: str) -> bool:
    return bool(_compile(pattern).match(_tags(tokens)))

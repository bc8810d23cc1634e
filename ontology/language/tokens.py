"""Tagged pieces of a query, and rewriting them by patterns of tags."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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
        return replace(self, tag=tag)

    def error(self, message: str, *suggestions: str) -> QueryError:
        return QueryError(message, self.start, suggestions)


Action: TypeAlias = Callable[[list[Token]], Sequence[Token]]


def spanning(tokens: Sequence[Token], tag: str, value: object) -> Token:
    """One token in place of several."""
    text = tokens[0].text
    for token in tokens[1:]:
        text = (
            text.ljust(token.start - tokens[0].start)[: token.start - tokens[0].start] + token.text
        )
    return Token(tag, value, text, tokens[0].start)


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


def rewrite(tokens: list[Token], pattern: str, action: Action) -> list[Token]:
    """Replace each run of tokens that the pattern's target matches with what `action` returns."""
    tags = "".join(f"<{token.tag}>" for token in tokens)
    result: list[Token] = []
    done = 0
    for match in _compile(pattern).finditer(tags):
        first, last = (tags.count("<", 0, offset) for offset in match.span("target"))
        result += [*tokens[done:first], *action(tokens[first:last])]
        done = last
    return result + tokens[done:] if done else tokens


def begins(tokens: Sequence[Token], pattern: str) -> bool:
    return bool(_compile(pattern).match("".join(f"<{token.tag}>" for token in tokens)))

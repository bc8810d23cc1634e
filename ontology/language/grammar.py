"""Checks a row of tags against `grammar.lark`, and says what is wrong where it does not fit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import lark
from lark.lexer import Lexer

from ontology.errors import QueryError
from ontology.language.tokens import Token

GRAMMAR = Path(__file__).with_name("grammar.lark")
NEEDS = {
    "BOUND": "needs a number, as in “at least 2 dogs”",
    "BETWEEN": "needs two numbers, as in “between 2 and 4 chairs”",
    "PERCENT": "needs a number before it",
    "OR_SO": "needs a number before it",
    "SIZE_OF": "needs a share of the photo, as in “size at least 20%”",
    "MEASURE": "needs a range, as in “brightness between 20% and 40%”",
    "RATING": "needs a number of stars, as in “rating:4” or “rating:3-5”",
    "WHEN": "needs a date, as in “before June 2019”",
    "IT": "must follow a second relation, as in “person above horse and touching it”",
    "QUANTITY": "needs something to count, as in “2 dogs”",
    "RELATION": "needs something on each side, as in “cup close to laptop”",
}


class _Tagged(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: Any) -> Iterator[lark.Token]:
        return iter(())  # `parse` feeds the tokens in itself


@cache
def parser(strict: bool = False) -> lark.Lark:
    return lark.Lark(
        GRAMMAR.read_text(), start="query", parser="lalr", lexer=_Tagged, strict=strict
    )


def parse(tokens: list[Token]) -> lark.Tree[lark.Token]:
    """The leaves' values are the tokens."""
    if not tokens:
        raise QueryError("Say what to look for, such as “dog on the beach”.", 0)
    state = parser().parse_interactive("")
    for previous, token in pairwise([None, *tokens]):
        assert token
        try:
            state.feed_token(lark.Token(token.tag, token))
        except lark.UnexpectedToken:
            raise _misfit(token, previous) from None
    try:
        tree: lark.Tree[lark.Token] = state.feed_eof()  # type: ignore[no-untyped-call]
    except lark.UnexpectedToken:
        raise _misfit(None, tokens[-1]) from None
    return tree


def _misfit(token: Token | None, previous: Token | None) -> QueryError:
    if token and token.tag in NEEDS and token.tag not in ("QUANTITY", "RELATION"):
        return token.error(f"“{token.text}” {NEEDS[token.tag]}.")
    if previous and previous.tag in ("QUANTITY", "RELATION"):
        return previous.error(f"“{previous.text}” {NEEDS[previous.tag]}.")
    if token is None:
        assert previous
        return QueryError(
            f"Something must follow “{previous.text}”. Add it, or remove that word.", previous.end
        )
    where = f"follow “{previous.text}”" if previous else "begin a query"
    return token.error(
        f"“{token.text}” cannot {where}. Put a thing to look for before it, or remove it."
    )

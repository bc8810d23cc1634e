"""Checks a row of tags against `grammar.lark`, and says what is wrong where it does not fit."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO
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
    "OR_SO": "needs a number, as in “3 or more dogs”",
    "SIZE_OF": "needs a share of the photo, as in “size at least 20%”",
    "MEASURE": "needs a range, as in “brightness between 20% and 40%”",
    "RATING": "needs a number of stars, as in “rating:4” or “rating:3-5”",
    "WHEN": "needs a date, as in “before June 2019”",
    "MUTUAL": "needs a relation, as in “dogs next to each other”",
    "QUANTITY": "needs something to count, as in “2 dogs”",
    "RELATION": "needs something on each side, as in “cup close to laptop”",
}
OPEN_ENDED = {"QUANTITY", "RELATION"}  # these are at fault for what fails to follow them


class _Tagged(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: Any) -> Iterator[lark.Token]:
        return iter(())  # `parse` feeds the tokens in itself


def compile_grammar(strict: bool = False) -> bytes:
    """Worth keeping: Lark takes longer to read a grammar than a search takes."""
    text, saved = GRAMMAR.read_text(), BytesIO()
    lark.Lark(text, start="query", parser="lalr", lexer=_Tagged, strict=strict).save(saved)
    return saved.getvalue()


class Grammar:
    def __init__(self, compiled: bytes) -> None:
        self.parser = lark.Lark.load(BytesIO(compiled))

    def parse(self, tokens: list[Token]) -> lark.Tree[lark.Token]:
        """The leaves' values are the tokens."""
        if not tokens:
            raise QueryError(
                "Say what to look for, such as “dog on the beach”, or nothing to see every photo.",
                0,
            )
        state = self.parser.parse_interactive("")
        for i, token in enumerate(tokens):
            try:
                state.feed_token(lark.Token(token.tag, token))
            except lark.UnexpectedToken:
                raise _misfit(token, tokens[i - 1] if i else None) from None
        try:
            return state.feed_eof()  # type: ignore[no-untyped-call, no-any-return]
        except lark.UnexpectedToken:
            raise _unfinished(tokens[-1]) from None


def _misfit(token: Token, previous: Token | None) -> QueryError:
    if token.tag in NEEDS and token.tag not in OPEN_ENDED:
        return token.error(f"“{token.text}” {NEEDS[token.tag]}.")
    if previous and previous.tag in OPEN_ENDED:
        return _unfinished(previous)
    where = f"follow “{previous.text}”" if previous else "begin a query"
    return token.error(f"“{token.text}” cannot {where}. Put a thing before it, or remove it.")


def _unfinished(last: Token) -> QueryError:
    if last.tag in OPEN_ENDED:
        return last.error(f"“{last.text}” {NEEDS[last.tag]}.")
    return QueryError(f"Something must follow “{last.text}”. Add it, or remove that.", last.end)

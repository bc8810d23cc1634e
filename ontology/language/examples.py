"""Folds `like:12 weight:2 unlike:7 by:colour` into one `Like`."""

from __future__ import annotations

import re
from dataclasses import asdict, replace

from ontology.language.scanner import read_box, read_numbers
from ontology.language.tokens import Token, rewrite, spanning
from ontology.tree import Aspect, Emphasis, Example, Like

MAX_EXAMPLES = 50
MAX_WEIGHT = 100
# Each use compares a shortlist of its own part by part, even if it repeats an example.
BY_PARTS, MAX_BY_PARTS = (Aspect.OBJECT, Aspect.SHAPE), 4
QUALITIES = tuple(asdict(Emphasis()))


def fold_examples(tokens: list[Token]) -> list[Token]:
    tokens = rewrite(tokens, ("EXAMPLE+", _like))
    slow = [x for x in tokens if isinstance(x.value, Like) and x.value.aspect in BY_PARTS]
    if len(slow) > MAX_BY_PARTS:
        raise slow[MAX_BY_PARTS].error(
            f"A search can use by:object and by:shape up to {MAX_BY_PARTS} times, as they are "
            "slow. Put the examples in a row, as in like:1 like:2 by:shape."
        )
    return tokens


def _like(run: list[Token]) -> list[Token]:
    examples: list[Example] = []
    aspect, emphasis = Aspect.CONTENT, Emphasis()
    for token in run:
        field, text = token.value
        if field in ("like", "unlike"):
            if not re.fullmatch(r"[0-9]{1,18}|u[0-9A-Za-z]{1,64}", text):
                raise token.error(f"“{field}:” takes the number of a photo, as in {field}:12.")
            if len(examples) == MAX_EXAMPLES:
                raise token.error(f"A search can have up to {MAX_EXAMPLES} examples.")
            examples.append(Example(text, 1.0 if field == "like" else -1.0))
        elif not examples:
            raise token.error(f"“{field}:” goes straight after an example, such as like:12.")
        elif field == "weight":
            sign = -1 if examples[-1].weight < 0 else 1
            examples[-1] = replace(examples[-1], weight=sign * _weight(token, text, -MAX_WEIGHT))
        elif field == "region":
            examples[-1] = replace(examples[-1], region=read_box(token, text))
        elif field == "by":
            aspect = _aspect(token, _british(text))
        else:
            emphasis = _emphasis(token, _british(text))
    return [spanning(run, "FACT", Like(tuple(examples), aspect, emphasis))]


def _british(text: str) -> str:
    return text.lower().replace("color", "colour")


def _weight(token: Token, text: str, least: float) -> float:
    match read_numbers(text):
        case [weight] if least <= weight <= MAX_WEIGHT:
            return weight
    raise token.error(f"A weight is a number from {least} to {MAX_WEIGHT}.")


def _aspect(token: Token, text: str) -> Aspect:
    try:
        return Aspect(text)
    except ValueError:
        choices = [f"by:{aspect}" for aspect in Aspect]
        raise token.error(f"Photos can be alike in {', '.join(Aspect)}.", *choices) from None


def _emphasis(token: Token, text: str) -> Emphasis:
    given = dict(part.partition("=")[::2] for part in text.split(","))
    if not set(given) <= set(QUALITIES):
        raise token.error(
            f"Write an emphasis as colour=2,shape=1, choosing from {', '.join(QUALITIES)}."
        )
    weights = {quality: _weight(token, weight, 0) for quality, weight in given.items()}
    emphasis = Emphasis(**weights)
    if not any(asdict(emphasis).values()):
        raise token.error("An emphasis needs at least one weight above 0.")
    return emphasis

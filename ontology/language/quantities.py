"""Folds numbers and their bounds into counts, sizes, ranges and ratings."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from ontology.language.tokens import END, Token, drop, retag, rewrite, spanning
from ontology.tree import Range, Rating, Size

MAX_COUNT = 1000
STARS = 5
ROUGHLY = 0.25  # `20%` on its own means within a quarter of that


class Quantity(NamedTuple):
    """How many of a thing, or, for what cannot be counted, how much."""

    low: int | None = None
    high: int | None = None
    degree: str = ""
    vague: bool = False


def fold_quantities(tokens: list[Token]) -> list[Token]:
    number = "NUMBER PERCENT?"
    span = f"BETWEEN {number} (CONJUNCTION | TO) {number} | WHEN? {number} TO {number}"
    bounds = f"({span} | BOUND? {number} OR_SO?)"
    return rewrite(
        tokens,
        ("SHARE", _spell_out),
        ("NUMBER NUMBER", _tens_and_units),
        # Numbers that count nothing: a 5 year old, route 66, a 30th birthday.
        ("« NUMBER » UNIT", retag("PLAIN")),
        (f"UNKNOWN « NUMBER » ({END} (?!NUMBER | OR_SO) | PREPOSITION | FACT)", retag("PLAIN")),
        ("NUMBER", _ordinal),
        ("« CONJUNCTION » OR_SO", drop),
        (f"NOUN AMOUNT (?={END})", lambda run: run[::-1]),
        ("NUMBER LOOK* NOUN OR_SO", lambda run: [run[0], run[-1], *run[1:-1]]),
        ("(?<!BETWEEN) (?<!RATING) NUMBER CONJUNCTION NUMBER (?!PERCENT)", _neighbours),
        (f"MEASURE {bounds}", _range),
        (f"RATING {bounds} STARS? OR_SO? | {bounds} STARS OR_SO?", _rating),
        (f"SIZE_OF {bounds} | {bounds}", _size_or_count),
        ("« SIZE_OF » LOOK", drop),
        ("(LOOK | SIZE) « SIZE_OF »", drop),
        ("QUANTITY CONJUNCTION QUANTITY", _both),
        ("COUNT | AMOUNT", _vague),
    )


def _ordinal(run: list[Token]) -> list[Token]:
    text = run[0].text
    return [run[0].retagged("PLAIN")] if text[0].isdigit() and text[-1].isalpha() else run


def _spell_out(run: list[Token]) -> list[Token]:
    return [
        replace(run[0], tag="NUMBER", value=float(run[0].value.value)),
        run[0].retagged("PERCENT"),
    ]


def _tens_and_units(run: list[Token]) -> list[Token]:
    tens, units = run
    spelt = tens.text.isalpha() and tens.value in range(20, 100, 10) and units.value < 10
    return [spanning(run, "NUMBER", tens.value + units.value)] if spelt else run


def _neighbours(run: list[Token]) -> list[Token]:
    """`2 or 3 dogs`"""
    low, word, high = run
    return (
        [low, word.retagged("TO"), high]
        if word.value.value == "or" and high.value == low.value + 1
        else run
    )


def _bounds(run: list[Token], step: float, spread: float = 0) -> tuple[float, float]:
    """`step` is how far above a number `more than` begins."""
    first, *others = (token.value for token in run if token.tag == "NUMBER")
    if others:
        if others[0] < first:
            raise run[0].error(
                f"Put the smaller number first: between {others[0]:g} and {first:g}."
            )
        return first, others[0]
    word = next((token.value.value for token in run if token.tag in ("BOUND", "OR_SO")), "=")
    spread = ROUGHLY if word == "~" else spread
    return {
        ">=": (first, math.inf),
        ">": (first + step, math.inf),
        "<=": (0, first),
        "<": (0, first - step),
    }.get(word, (first * (1 - spread), first * (1 + spread)))


def _shares(run: list[Token]) -> tuple[float, float]:
    numbers = [token for token in run if token.tag == "NUMBER"]
    largest = max(numbers, key=lambda token: token.value)
    if largest.value > 100:
        raise largest.error("A share of the photo runs from 0% to 100%.")
    whole = 100 if largest.value > 1 or any(token.tag == "PERCENT" for token in run) else 1
    low, high = _bounds(run, 0, ROUGHLY)
    return round(low / whole, 6), round(min(high / whole, 1), 6)


def _whole_numbers(run: list[Token], most: int, what: str) -> tuple[int, int | None]:
    for token in run:
        if token.tag == "PERCENT" or (
            token.tag == "NUMBER" and (token.value > most or token.value % 1)
        ):
            raise token.error(f"{what} is a whole number from 0 to {most:,}.")
    low, high = _bounds(run, 1)
    if high < 0 or low > most:
        raise run[0].error(f"{what} is a whole number from 0 to {most:,}.")
    return round(low), None if high == math.inf else round(min(high, most))


def _range(run: list[Token]) -> list[Token]:
    return [spanning(run, "FACT", Range(run[0].value.value, *_shares(run)))]


def _rating(run: list[Token]) -> list[Token]:
    low, high = _whole_numbers(run, STARS, "A rating")
    return [spanning(run, "FACT", Rating(low, STARS if high is None else high))]


def _size_or_count(run: list[Token]) -> list[Token]:
    if any(token.tag in ("SIZE_OF", "PERCENT") for token in run):
        return [spanning(run, "SIZE", Size(*_shares(run)))]
    return [spanning(run, "QUANTITY", Quantity(*_whole_numbers(run, MAX_COUNT, "A count")))]


def _both(run: list[Token]) -> list[Token]:
    """`at least 2 and at most 4 dogs`"""
    first, word, second = (token.value for token in run)
    if (
        word.value == "and"
        and first.high is None
        and second.low == 0
        and first.low <= (second.high or 0)
    ):
        return [spanning(run, "QUANTITY", Quantity(first.low, second.high))]
    return run


def _vague(run: list[Token]) -> list[Token]:
    """The value of `a couple of` is `2-2`, and that of `a lot of` is `5- much`."""
    count, _, degree = (
        run[0].value.value.rpartition(" ")
        if run[0].tag == "AMOUNT"
        else (run[0].value.value, "", "")
    )
    low, high = (int(bound) if bound else None for bound in count.partition("-")[::2])
    return [replace(run[0], tag="QUANTITY", value=Quantity(low, high, degree, vague=True))]

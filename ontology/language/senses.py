"""Chooses among a word's roles by its neighbours: `orange` the colour, or `orange` the fruit."""

from __future__ import annotations

from collections.abc import Sequence

from ontology.entries import NOUN
from ontology.language.tokens import Token, begins
from ontology.lexicon import Sense

_NUMERIC = {
    *("NUMBER", "SHARE", "PERCENT", "DATE", "DECADE", "MONTH", "SEASON"),
    *("WEEKDAY", "DAY", "UNIT", "LAST", "PART"),
}
_NUMBER = f"({' | '.join(sorted(_NUMERIC))})"
_OBJECT = """NOUN | REGION | LOOK | LARGEST | NUMBER | BOUND | COUNT | AMOUNT | OPEN | IT
    | UNKNOWN | PHRASE | IGNORED | ABSENT | SEASON | QUALIFIER | NAME | CAMERA"""
# A word takes the first of its roles whose pattern fits what follows it. If none does, it takes
# a role that is not listed here.
CONTEXTS = {
    "BETWEEN": f"{_NUMBER}+ (CONJUNCTION | TO) {_NUMBER}",
    "BOUND": "NUMBER | SHARE",
    "SIZE_OF": "NUMBER | SHARE | BOUND | BETWEEN | WHEN",
    "TO": _NUMBER,
    "WHEN": _NUMBER,
    "LAST": "(NUMBER | COUNT)? (UNIT | SEASON | MONTH | WEEKDAY)",
    "QUALIFIER": "NOUN",
    "RELATION": f"{_OBJECT} | CONJUNCTION RELATION",
    "PREPOSITION": _OBJECT,
    "LOOK": "LOOK | NOUN | REGION | CONJUNCTION NOT? LOOK",
}


def roles_of(token: Token) -> set[str]:
    return {sense.role for sense in token.value} if token.tag == "SENSES" else {token.tag}


def choose(
    senses: Sequence[Sense],
    before: Sequence[Token],
    after: Sequence[Token],
    adjectives_follow: bool,
) -> Sense:
    """The words `before` still have all their senses, while those `after` have been tagged."""
    choices = {sense.role: sense for sense in senses}
    if len(choices) == 1:
        return senses[0]
    previous = next(
        (roles for roles in map(roles_of, reversed(before)) if roles != {"FILLER"}), set()
    )
    if not previous & _NUMERIC:
        choices.pop("TO", None)
    if "OR_SO" in choices and previous & {*_NUMERIC, "STARS"}:
        return choices["OR_SO"]  # `3+`, as against `dog + cat`
    if NOUN in previous and "RELATION" in choices and begins(after, "NUMBER LOOK* NOUN"):
        return choices["RELATION"]  # `lamp above 2 chairs`, as against `above 2%`
    if "IT" in choices and not begins(after, _OBJECT):
        return choices["IT"]  # `behind her`, as against `behind her dog`
    for role, pattern in CONTEXTS.items():
        if role in choices and begins(after, pattern):
            return choices[role]
    if "LOOK" in choices and before and _awaits_a_look(before[-1], adjectives_follow):
        return choices["LOOK"]
    return min(
        choices.values(),
        key=lambda s: (s.role in CONTEXTS, s.role not in (NOUN, "PREPOSITION", "FILLER")),
    )


def _awaits_a_look(token: Token, adjectives_follow: bool) -> bool:
    """As in `bright orange`, `the bus is orange` and `coche naranja`."""
    adjectives_follow &= "RELATION" not in roles_of(token)  # `inside` is a noun too
    return token.tag == "SENSES" and any(
        sense.role == "REGION"
        or (sense.role in ("LOOK", "FILLER") and sense.value)
        or (sense.role == NOUN and adjectives_follow)
        for sense in token.value
    )

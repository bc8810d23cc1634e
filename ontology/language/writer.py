"""Writes a query tree as English that reads back as the same tree."""

from __future__ import annotations

from dataclasses import asdict
from datetime import date
from typing import Any

from ontology.concepts import Concepts
from ontology.kinds import PERSON, is_scene, is_thing
from ontology.language.calendar import DAY
from ontology.logic import CONNECTIVES, TESTS, TONES, all_tests, conjuncts, kind_of, leaves
from ontology.tree import (
    Amount,
    And,
    Aspect,
    Block,
    Box,
    Concept,
    Count,
    Emphasis,
    Field,
    Format,
    Largest,
    Like,
    Not,
    Or,
    Phrase,
    Place,
    Preference,
    Range,
    Rating,
    Related,
    Relation,
    Shade,
    Size,
    Taken,
    Trait,
    Xor,
)

WORDS = {And: " and ", Or: " or ", Xor: " xor "}
ON = (Relation("above"), Relation("touching"))
# A person's colour is mostly that of their clothes, so it is written as `person in black`.
COMPLEXIONS = {Trait(name) for name in ("black", "white", "brown", "yellow", "red")}


class Writer:
    """The `explicit` style brackets everything, for trees that plain English would garble."""

    def __init__(self, concepts: Concepts, explicit: bool = False) -> None:
        self.concepts, self.explicit = concepts, explicit

    def write(self, node: Any) -> str:
        if all(isinstance(leaf, TESTS) for leaf in leaves(node)):
            return self._test(node)
        match node:
            case And(parts) | Or(parts) | Xor(parts):
                return WORDS[type(node)].join(self._operand(part, node) for part in parts)
            case Not(part):
                return (
                    "no " if isinstance(part, Block) and not is_scene(part) else "not "
                ) + self._operand(part, node)
            case Block():
                return self._block(node)
            case Count(block, low, high):
                bounds = (
                    f"exactly {low}"
                    if low == high
                    else _bounds(str(low), str(high), low == 0, high is None)
                )
                return f"{bounds} {self._block(block, plural=(low if high is None else high) != 1)}"
            case Amount(block, degree):
                much = "much" if block.noun and is_thing(block) else "a lot of"
                words = {"little": "a little", "much": much, "most": "as much as possible"}
                return f"{words[degree]} {self._block(block)}"
            case Range(measure, low, high):
                return f"{self.concepts.word_for('MEASURE', measure)} {_shares(low, high)}"
            case Taken():
                return self._taken(node)
            case Field(name, text):
                return _field(name, text)
            case Preference(text):
                return _field("prefer", text)
            case Rating(low, high):
                return f"rating:{low}" if low == high else f"rating:{low}-{high}"
            case Format(shape):
                return f"{shape} format"
            case Like():
                return _like(node)
        return self._noun(node)

    def _operand(self, part: Any, parent: Any) -> str:
        text = self.write(part)
        inner = part.part if isinstance(part, Not) and isinstance(parent, And) else part
        block = inner.block if isinstance(inner, Count | Amount) else inner
        long = inner is part and isinstance(block, Block) and _is_long(block)
        mixed = isinstance(part, CONNECTIVES) or (
            isinstance(part, Not) and not isinstance(parent, And)
        )
        return f"({text})" if self.explicit or long or mixed else text

    def _noun(self, noun: Concept | Phrase | None, plural: bool = False) -> str:
        if isinstance(noun, Phrase):
            return _field("about", noun.text)
        if noun is None:
            return "regions" if plural else "region"
        return self.concepts.plural(noun.name) if plural and not self.explicit else noun.name

    def _block(self, block: Block, plural: bool = False) -> str:
        noun = self._noun(block.noun, plural)
        tests = conjuncts(all_tests(block.test))
        if self.explicit:
            return " ".join(
                [f"({noun})" if tests else noun, *(f"({self._test(test)})" for test in tests)]
            )
        looks, places, links, sizes, others = [], [], [], [], []
        for test in tests:
            kinds = set(map(kind_of, leaves(test)))
            if kinds <= {Largest, Trait, Shade} and not isinstance(test, Not):
                looks.append(test)
            elif kinds == {Related}:
                links.append(test)
            elif kinds == {Size}:
                sizes.append(test)
            elif len(kinds) == 1:
                places.append(test)
            else:
                others.append(f"({self._test(test)})")
        described = [self._row(looks), noun]
        if block.noun == Concept(PERSON) and COMPLEXIONS & set(leaves(And(tuple(looks)))):
            described = [noun, "in", self._row(looks)]
        words = [*described, self._row(places), *others, self._links(links)]
        return ", ".join([" ".join(filter(None, words)), *map(self._test, sizes)])

    def _links(self, links: list[Any]) -> str:
        match links:
            case [Related(relations, other), Not(Related((*same, denied), again))] if (
                relations,
                other,
            ) == (tuple(same), again):
                return f"{self._test(links[0])} and not {denied.name} it"
        return self._row(links)

    def _row(self, tests: list[Any]) -> str:
        """Tests that all hold. Side by side, they need no brackets around an `or`."""
        plain = not any(isinstance(test, CONNECTIVES) for test in tests)
        gaps = [
            " and " if plain and test not in {*TONES, Largest()} else " " for test in tests[:-1]
        ]
        return "".join(
            self._test(test) + gap for test, gap in zip(tests, [*gaps, ""], strict=False)
        )

    def _test(self, test: Any) -> str:
        if not self.explicit and (name := self.concepts.name_of(test)):
            return name
        match test:
            case And((tone, _) as parts) if tone in TONES and not self.explicit:
                return self._row(list(parts))
            case And(parts) | Or(parts) | Xor(parts):
                return WORDS[type(test)].join(map(self._inner_test, parts))
            case Not(Related(relations, other)) if relations == ON and not self.explicit:
                return f"not on {self._object(other)}"
            case Not(part):
                return f"not {self._inner_test(part)}"
            case Trait(name):
                word = self.concepts.name_of(test) or name
                return (
                    word if kind_of(test) is Place else f"{word} region"
                )  # `orange` alone is a fruit
            case Shade(rgb):
                return "#" + bytes(rgb).hex()
            case Place(zone):
                return f"in box({_box(zone)})"
            case Size(low, high):
                return f"size {_shares(low, high)}"
            case Related((first, *more), other):
                again = (f"{relation.name} it" for relation in more)
                return " and ".join([f"{first.name} {self._object(other)}", *again])
        return "largest"

    def _object(self, other: Any) -> str:
        simple = isinstance(other, Block) and not (self.explicit or _is_long(other))
        return self.write(other) if simple else f"({self.write(other)})"

    def _inner_test(self, test: Any) -> str:
        text = self._test(test)
        compound = isinstance(test, CONNECTIVES) and test.parts[0] not in TONES
        return f"({text})" if self.explicit or compound else text

    def _taken(self, taken: Taken) -> str:
        days = [day for day in (taken.start, taken.end) if day]

        def period(day: date) -> str:
            """The year, month or day around `day`: the longest that the bounds do not cut."""
            if any(bound.day > 1 for bound in days):
                return day.isoformat()
            by_month = any(bound.month > 1 for bound in days)
            return f"{self._month(day.month)} {day.year}" if by_month else str(day.year)

        words = [f"taken in {self._month(taken.month)}"] if taken.month else []
        if len(days) == 1:
            words.append(f"taken {'since' if taken.start else 'before'} {period(days[0])}")
        elif days:
            first, last = period(days[0]), period(days[1] - DAY)
            within = f"{'on' if '-' in first else 'in'} {first}"
            words.append(f"taken {within}" if first == last else f"taken from {first} to {last}")
        return " ".join(words)

    def _month(self, month: int) -> str:
        return self.concepts.word_for("MONTH", str(month))


def _is_long(block: Block) -> bool:
    """Whether its words run on, so that they need brackets among others."""
    return any(isinstance(test, Related | Size) for test in leaves(block.test))


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def _bounds(low: str, high: str, from_nothing: bool, without_end: bool) -> str:
    if without_end:
        return f"at least {low}"
    return f"at most {high}" if from_nothing else f"between {low} and {high}"


def _shares(low: float, high: float) -> str:
    return _bounds(f"{_number(low * 100)}%", f"{_number(high * 100)}%", low == 0, high == 1)


def _box(box: Box) -> str:
    return ",".join(map(_number, box))


def _field(name: str, text: str) -> str:
    quoted = '"' + text.replace('"', '""') + '"'
    return f"{name}:{text if text.isalnum() else quoted}"


def _like(like: Like) -> str:
    words = []
    for example in like.examples:
        words.append(f"{'unlike' if example.weight < 0 else 'like'}:{example.id}")
        if abs(example.weight) != 1:
            words.append(f"weight:{_number(abs(example.weight))}")
        if example.region:
            words.append(f"region:{_box(example.region)}")
    if like.aspect != Aspect.CONTENT:
        words.append(f"by:{like.aspect}")
    if like.emphasis != Emphasis():
        weights = asdict(like.emphasis).items()
        given = (f"{name}={_number(x)}" for name, x in weights if x or name == "content")
        words.append(f"emphasis:{','.join(given)}")
    return " ".join(words)

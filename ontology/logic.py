"""Putting query trees together, and taking them apart."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ontology.tree import (
    Amount,
    And,
    Block,
    Count,
    Largest,
    Not,
    Or,
    Phrase,
    Place,
    Preference,
    Query,
    Related,
    Shade,
    Size,
    Test,
    Trait,
    Xor,
)

CONNECTIVES = (And, Or, Xor)
# The order in which a block's tests are kept, which is the order that English says them in.
TESTS = (Largest, Trait, Shade, Place, Related, Size)
TONES = {Trait(name) for name in ("bright", "dark", "pale", "vivid")}  # as in `dark blue`


def join(connective: type[And[Any] | Or[Any] | Xor[Any]], parts: Iterable[Any]) -> Any:
    """`a and (b and c)` is `a and b and c`, and one part needs no connective."""
    flat: list[Any] = []
    for part in parts:
        if isinstance(part, connective) and connective is not Xor:
            flat += part.parts
        elif part is not None:
            flat.append(part)
    return connective(tuple(flat)) if flat[1:] else flat[0] if flat else None


def conjuncts(node: Any) -> list[Any]:
    return [] if node is None else list(node.parts) if isinstance(node, And) else [node]


def insisting(query: Query | None) -> Query | None:
    """The query that requires what this one only prefers, if it prefers anything."""
    parts = conjuncts(query)
    required = [Block(Phrase(x.words)) if isinstance(x, Preference) else x for x in parts]
    return None if required == parts else join(And, required)


def leaves(node: Any) -> Iterator[Any]:
    """Whatever the connectives and negations at the top of a tree apply to."""
    if isinstance(node, Not):
        yield from leaves(node.part)
    elif isinstance(node, CONNECTIVES):
        for part in node.parts:
            yield from leaves(part)
    else:
        yield node


def kind_of(test: Test) -> type:
    """The foreground is a trait to the indexer, but a place to a speaker."""
    return Place if test == Trait("foreground") else type(test)


def all_tests(*tests: Test | None) -> Test | None:
    def rank(test: Test) -> int:
        return max(TESTS.index(kind_of(leaf)) for leaf in leaves(test))

    joined: Test | None = join(And, sorted(conjuncts(join(And, tests)), key=rank))
    return joined


def children(node: Any) -> list[Any]:
    match node:
        case And(parts) | Or(parts) | Xor(parts):
            return list(parts)
        case Not(part) | Count(block=part) | Amount(block=part) | Related(other=part):
            return [part]
        case Block(noun, test):
            return [part for part in (noun, test) if part is not None]
    return []


def walk(node: Any) -> Iterator[Any]:
    """Every node of a tree, but not those of its concepts' definitions."""
    yield node
    for child in children(node):
        yield from walk(child)

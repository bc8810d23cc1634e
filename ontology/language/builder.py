"""Turns a parse into a query tree.

A link, such as `near a tree` or `on the beach`, may say something of its subject's region or of the
whole photo. So links are trees whose leaves are tests and queries, until `_apply` sorts them out.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import lark

from ontology.concepts import Concepts
from ontology.kinds import CLOTHING, is_countable, is_scene, is_thing
from ontology.language.notes import Notes
from ontology.language.tokens import Token
from ontology.logic import CONNECTIVES, TESTS, all_tests, conjuncts, join, kind_of, leaves
from ontology.tree import (
    Amount,
    And,
    Block,
    Concept,
    Count,
    Not,
    Or,
    Place,
    Query,
    Related,
    Relation,
    Size,
    Xor,
)

PRECEDENCE = (("or", Or), ("xor", Xor), ("and", And))  # loosest first
NOTHING_TO_POINT_AT = "“it” needs an earlier relation, as in “person above horse and touching it”."


@dataclass(frozen=True)
class Subject:
    main: Any
    # The other nouns of a compound: `city`, in `city bus`.
    others: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Requirement:
    main: Any
    # What its links ask of the whole photo. `no dogs on the beach` negates only the dogs.
    setting: tuple[Any, ...] = ()

    @property
    def whole(self) -> Any:
        return join(And, [self.main, *self.setting])


@dataclass(frozen=True)
class Link:
    word: Token
    other: Subject | None  # none for `it`
    quantity: Token | None = None


class Builder(lark.visitors.Transformer_NonRecursive[lark.Token, Query]):
    def __init__(self, concepts: Concepts, notes: Notes) -> None:
        super().__init__()
        self.concepts, self.notes = concepts, notes

    def __default_token__(self, token: lark.Token) -> Any:
        tagged: Token = token.value
        return tagged.value if tagged.tag in ("LOOK", "PLACE", "SIZE", "FACT") else tagged

    def query(self, items: list[Any]) -> Any:
        return _combine([item.whole if isinstance(item, Requirement) else item for item in items])

    def looks(self, items: list[Any]) -> Any:
        return _combine(items)

    def opposite(self, items: list[Any]) -> Any:
        return Not(items[1])

    def absence(self, items: list[Any]) -> Requirement:
        return Requirement(Not(items[1].main), items[1].setting)

    def group(self, items: list[Any]) -> Subject:
        return Subject(items[1])

    def same_other(self, items: list[Any]) -> Link:
        return Link(items[0], None)

    def relation(self, items: list[Any]) -> Link:
        return Link(items[0], items[-1], *items[1:-1])

    def tail(self, items: list[Any]) -> tuple[Token | None, Any]:
        word = items.pop(0) if isinstance(items[0], Token) else None
        return word if word and word.tag == "CHAIN" else None, join(And, items)

    def subject(self, parts: list[Any]) -> Subject:
        """Looks describe the noun after them, or else the last one. Places, the one before."""
        if len(parts) == 1 and isinstance(parts[0], Subject):
            return parts[0]
        heads: list[Any] = []
        waiting: list[Any] = []
        for part, following in pairwise([*parts, None]):
            if isinstance(part, Subject):
                part = _as_test(part.main) or part
            if isinstance(part, Token | Subject):
                head = part.main if isinstance(part, Subject) else Block(part.value)
                # The `red` of `red city bus` is the bus's.
                qualifies = isinstance(following, Token) and not is_thing(head)
                heads.append(head if qualifies else _restrict(head, *waiting))
                waiting = waiting if qualifies else []
            elif heads and all(kind_of(leaf) in (Place, Size) for leaf in leaves(part)):
                heads[-1] = _restrict(heads[-1], *waiting, part)
                waiting = []
            else:
                waiting.append(part)
        heads[-1:] = [_restrict(heads[-1] if heads else Block(), *waiting)]
        heads = list(dict.fromkeys(heads))  # `puppy dog`
        main = next((i for i, head in enumerate(heads) if is_thing(head)), -1)
        return Subject(heads.pop(main), tuple(heads))

    def links_alone(self, items: list[Any]) -> Requirement:
        """Such as `on the beach`, or `above water`, which any region may satisfy."""
        links = conjuncts(self._links(None, [(None, items[0]), *items[1:]]))
        tests = [link for link in links if not _is_query(link)]
        regions = [_apply(Block(), join(And, tests)).whole] if tests else []
        return Requirement(join(And, [*filter(_is_query, links), *regions]))

    def clause(self, items: list[Any]) -> Requirement:
        quantity = items.pop(0) if isinstance(items[0], Token) else None
        subject, *tails = items
        main = subject.main
        if tails and (word := tails[0][0]) and word.value.value != "and":
            # In `dog on the left or near a cat`, the place is the first of the alternatives.
            if not (isinstance(main, Block) and main.test):
                raise word.error(f"“{word.text}” needs a thing to look for after it.")
            *kept, last = conjuncts(main.test)
            main, tails = Block(main.noun, all_tests(*kept)), [(None, last), *tails]
        links = self._links(main, tails)
        applied = _apply(self._count(quantity, main) if quantity else main, links)
        self.concepts.check_size(applied.whole)  # now, since each level of brackets can double it
        return replace(applied, main=join(And, [applied.main, *subject.others]))

    def _links(self, subject: Any, tails: list[tuple[Token | None, Any]]) -> Any:
        """Links side by side all hold, so `or` reaches only as far as its neighbours."""
        runs: list[list[Any]] = []
        for word, link in tails:
            runs[-1:] = [[*runs[-1], word, link]] if word and runs else [*runs[-1:], [link]]
        return self._resolve(subject, join(And, map(_combine, runs)))

    def _resolve(self, subject: Any, node: Any) -> Any:
        if isinstance(node, Not):
            return Not(self._resolve(subject, node.part))
        if isinstance(node, Link):
            return self._relate(subject, node)
        if not isinstance(node, CONNECTIVES):
            return node
        parts: list[Any] = []
        for part in node.parts:
            if isinstance(node, And) and _points_back(part):
                parts = self._relate_again(parts, part)
            else:
                parts += (
                    conjuncts(self._resolve(subject, part))
                    if isinstance(node, And)
                    else [self._resolve(subject, part)]
                )
        return join(type(node), parts)

    def _relate(self, subject: Any, link: Link) -> Any:
        if link.other is None:
            raise link.word.error(NOTHING_TO_POINT_AT)
        other, others = link.other.main, link.other.others
        relations = self._relations(link.word)
        counted = [self._count(link.quantity, other)] if link.quantity else []
        if link.word.tag == "PREPOSITION":
            things = is_thing(subject) and is_thing(other) and not _is_backdrop(other)
            if counted or not (relations and things):
                return join(And, [*(counted or [other]), *others])
            if relations == (Relation("inside"),) and self._is_worn(other):
                relations = (self.concepts.relation("close to"),)
        elif any(all(map(is_scene, leaves(side))) for side in (subject, other)):
            self.notes.read_as(
                link.word.text, "“and”, since one side is seen only in the whole photo"
            )
            return join(And, [*(counted or [other]), *others])
        blocks = other.parts if isinstance(other, And | Or) else [other]
        if not all(isinstance(block, Block) for block in blocks):
            raise link.word.error(
                f"“{link.word.text}” needs a thing after it, or a list of things."
            )
        return join(And, [Related(relations, other), *counted, *others])

    def _relations(self, word: Token) -> tuple[Relation, ...]:
        sense = word.value
        names = [sense.name] if sense.role == "RELATION" else sense.value.split(", ")
        return tuple(self.concepts.relation(name) for name in names if name)

    def _is_worn(self, query: Any) -> bool:
        noun = query.noun if isinstance(query, Block) else None
        return isinstance(noun, Concept) and self.concepts.is_a(noun.name, CLOTHING)

    def _relate_again(self, parts: list[Any], link: Any) -> list[Any]:
        """`it` is the region on the far side of the last relation."""
        word = (link.part if isinstance(link, Not) else link).word
        for i, part in reversed(list(enumerate(parts))):
            if isinstance(part, Related):
                relations = tuple(dict.fromkeys(part.relations + self._relations(word)))
                both = replace(part, relations=relations)
                if isinstance(link, Not):
                    return [*parts, Not(both)]
                return [*parts[:i], both, *parts[i + 1 :]]
        if not parts:
            raise word.error(NOTHING_TO_POINT_AT)
        self.notes.leave_out([word], "needs a region to refer to")
        return parts

    def _count(self, token: Token, query: Any) -> Any:
        if isinstance(query, CONNECTIVES):
            return type(query)(tuple(self._count(token, part) for part in query.parts))
        if not isinstance(query, Block):
            raise token.error(f"“{token.text}” needs something to count, as in “2 dogs”.")
        low, high, degree, vague = token.value
        if degree and (low is None or not query.noun or not is_thing(query)):
            return Amount(query, degree)
        if vague and not is_countable(query):
            self.notes.leave_out([token], "needs things that can be counted")
            return query
        if vague and low != high:
            self.notes.read_as(token.text, f"{low} to {high}" if high else f"at least {low}")
        return Count(query, low, high)


def _combine(items: list[Any], level: int = 0) -> Any:
    """Operands with connectives between them, grouped by precedence."""
    if len(items) == 1:
        return items[0]
    word, connective = PRECEDENCE[level]
    cuts = [i for i in range(1, len(items), 2) if items[i].value.value == word]
    runs = (items[start + 1 : end] for start, end in pairwise([-1, *cuts, len(items)]))
    return join(connective, (_combine(run, level + 1) for run in runs))


def _is_backdrop(query: Any) -> bool:
    """As in `on a white background`."""
    bare = isinstance(query, Block) and query.noun is None
    return bare and any(kind_of(test) is Place for test in leaves(query.test))


def _points_back(link: Any) -> bool:
    link = link.part if isinstance(link, Not) else link
    return isinstance(link, Link) and link.other is None


def _is_query(link: Any) -> bool:
    return not any(isinstance(leaf, TESTS) for leaf in leaves(link))


def _is_test(link: Any) -> bool:
    return all(isinstance(leaf, TESTS) for leaf in leaves(link))


def _as_test(query: Any) -> Any:
    """What brackets without a noun say of the noun beside them, as in `(red or blue) bus`."""
    if not all(isinstance(leaf, Block) and leaf.test and not leaf.noun for leaf in leaves(query)):
        return None
    if isinstance(query, Block):
        return query.test
    if isinstance(query, Not):
        return Not(_as_test(query.part))
    return join(type(query), map(_as_test, query.parts))


def _restrict(query: Any, *tests: Any) -> Any:
    """The query, with each of its subjects made to pass the tests."""
    if not tests:
        return query
    match query:
        case Block(noun, test):
            return Block(noun, all_tests(test, *tests))
        case Count(block=block) | Amount(block=block):
            return replace(query, block=_restrict(block, *tests))
        case Not(part):
            return Not(_restrict(part, *tests))
        case And(parts) if any(map(is_thing, parts)):  # not the beach of `(dog on a beach), large`
            return join(And, (_restrict(x, *tests) if is_thing(x) else x for x in parts))
        case And(parts) | Or(parts) | Xor(parts):
            return join(type(query), (_restrict(part, *tests) for part in parts))
    return join(And, [query, Block(None, all_tests(*tests))])


def _apply(subject: Any, links: Any) -> Requirement:
    parts = conjuncts(links)
    main = _restrict(subject, *filter(_is_test, parts))
    mixed = [
        # As in `on a sofa or on the grass`, and `not holding a birthday cake`.
        join(And, [main, Not(_apply(main, part.part).whole)])
        if isinstance(part, Not)
        else join(type(part), (_apply(main, choice).whole for choice in part.parts))
        for part in parts
        if not (_is_test(part) or _is_query(part))
    ]
    return Requirement(join(And, mixed) or main, tuple(filter(_is_query, parts)))

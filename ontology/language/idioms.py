"""Turns of phrase that mean something other than their words, put into the grammar's terms."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ontology.entries import NOUN
from ontology.kinds import FACE, GARMENT, PERSON, is_countable, is_thing
from ontology.language.notes import Notes
from ontology.language.quantities import Quantity
from ontology.language.tokens import END, Token, drop, retag, rewrite, spanning, text_of
from ontology.lexicon import Sense
from ontology.tree import Block, Not, Related, Relation

if TYPE_CHECKING:
    from ontology.concepts import Concepts

LINK = "(RELATION | PREPOSITION)"
OPPOSITES = [
    (Relation.ABOVE, Relation.BELOW),
    (Relation.LEFT_OF, Relation.RIGHT_OF),
    (Relation.LARGER_THAN, Relation.SMALLER_THAN),
]
CONVERSE = {str(a): str(b) for pair in OPPOSITES for a, b in (pair, pair[::-1])}
LARGEST_OF_ALL = Not(Related((Relation.SMALLER_THAN,), Block()))


class Idioms:
    def __init__(self, concepts: Concepts, notes: Notes) -> None:
        self.concepts, self.notes = concepts, notes

    def resolve(self, tokens: list[Token]) -> list[Token]:
        counted = "QUANTITY? NOUN"
        return rewrite(
            tokens,
            ("« NOUN | QUALIFIER » (NOUN | LOOK | UNKNOWN | IGNORED)", self._owner),
            (f"NOUN (VERB | {LINK} | UNKNOWN)+ MUTUAL", _each_other),
            ("NOUN PREPOSITION LOOK+ NOUN (?!NOUN)", self._dressed),
            (f"NOUN NOUN (?={END} | {LINK})", _animal_face),
            ("NOUN FREE", _free_of),
            ("(?<!RELATION) (?<!PREPOSITION) IT", drop),
            ("CONJUNCTION NOT? « PREPOSITION » IT", retag("RELATION")),
            ("PREPOSITION QUANTITY? LOOK* NOUN RELATION IT", _seen_from_the_object),
            ("RELATION CONJUNCTION RELATION LOOK* NOUN", _shared_object),
            (f"QUANTITY QUANTITY (?= {END} | {LINK} | FACT)", _group_of_people),
            ("QUANTITY QUANTITY", lambda run: run[1:] if run[0].value.vague else run),
            (f"LOOK* NOUN QUANTITY (?={END})", _count_after),
            (
                f"(^ | OPEN | CONJUNCTION | COMMA | {LINK}) "
                f"« {counted} ((CONJUNCTION | COMMA) {counted})+ » (?!NOUN | LOOK | PLACE)",
                self._repeated,
            ),
            (f"LARGEST REGION NOUN | NOUN COMMA? LARGEST REGION (?={END})", _largest_of_all),
            ("REGION NOUN | NOUN REGION", self._area_of),
            ("NO NOUN (COMMA NOUN)* CONJUNCTION NOUN", _none_of),
            ("WITHOUT NOUN (COMMA NOUN)* COMMA? CONJUNCTION NOUN", _none_at_all),
        )

    def _block(self, token: Token) -> Block:
        return Block(self.concepts.compile(token.value.name))

    def _owner(self, run: list[Token]) -> list[Token]:
        """`mum's car` need not show her."""
        [owner] = run
        person = owner.tag != NOUN or owner.value.name == PERSON
        if person and owner.text.lower().endswith("'s"):
            return self.notes.leave_out(run)
        return run

    def _dressed(self, run: list[Token]) -> list[Token]:
        """No detector finds the shirt of a `man in a blue shirt`, but he is largely blue."""
        wearer, word, *looks, garment = run
        if wearer.value.name != PERSON or not self.concepts.is_a(garment.value.name, GARMENT):
            return run
        self.notes.leave_out([garment])
        return [wearer, replace(word, value=Sense("PREPOSITION", "in")), *looks]

    def _repeated(self, run: list[Token]) -> list[Token]:
        """A repeated noun is another region, so `man and woman` are at least 2 people."""
        nouns = [token for token in run if token.tag == NOUN]
        counts = [token.value for token in run if token.tag == "QUANTITY"]
        if (
            len({noun.value.name for noun in nouns}) > 1
            or any(token.value.value != "and" for token in run if token.tag == "CONJUNCTION")
            or any(not count.low or count.degree for count in counts)
            or (counts and all(not noun.value.narrower for noun in nouns))
            or not is_countable(self._block(nouns[0]))
        ):
            return run
        least = sum(count.low for count in counts) + len(nouns) - len(counts)
        name = nouns[0].value.name
        self.notes.read_as(text_of(run), f"at least {least} {self.concepts.plural(name)}")
        return [spanning(run, "QUANTITY", Quantity(least)), spanning(run, NOUN, Sense(NOUN, name))]

    def _area_of(self, run: list[Token]) -> list[Token]:
        """A `patch of grass` is grass."""
        [noun] = (token for token in run if token.tag == NOUN)
        return run if is_thing(self._block(noun)) else [noun]


def _each_other(run: list[Token]) -> list[Token]:
    """Dogs next to `each other` are next to a dog."""
    return [*run[:-1], replace(run[-1], tag=NOUN, value=run[0].value)]


def _animal_face(run: list[Token]) -> list[Token]:
    """The face detector knows only people's, so a `cat's face` goes by meaning."""
    owner, part = run
    human_only = part.value.name == FACE and owner.value.name not in (PERSON, FACE)
    return [owner, part.retagged("PLAIN")] if human_only else run


def _free_of(run: list[Token]) -> list[Token]:
    """`people-free beach`"""
    noun, free = run
    return [free.retagged("NO"), noun, free.retagged("COMMA")]


def _seen_from_the_object(run: list[Token]) -> list[Token]:
    """A `table with a cat under it` is above the cat."""
    word, *other, relation, _ = run
    if word.value.name != "with":
        return run
    if relation.value.value in (Relation.INSIDE, Relation.SURROUNDED_BY):
        return [word, *other]
    converse = CONVERSE.get(relation.value.value, relation.value.value)
    return [replace(relation, value=relation.value._replace(value=converse)), *other]


def _shared_object(run: list[Token]) -> list[Token]:
    """`above or below a table`"""
    first, word, second, *other = run
    again = [other[-1].retagged("IT")] if word.value.value == "and" else other
    return [first, *other, word, second, *again]


def _group_of_people(run: list[Token]) -> list[Token]:
    """`family of four`"""
    return (
        [*run, replace(run[-1], tag=NOUN, value=Sense(NOUN, PERSON))] if run[0].value.vague else run
    )


def _count_after(run: list[Token]) -> list[Token]:
    """`people > 3` is a count, and `platform 9` is none."""
    *block, count = run
    if block[-1].value.plural or count.value.low != count.value.high:
        return [count, *block]
    return [*block, count.retagged("PLAIN")]


def _largest_of_all(run: list[Token]) -> list[Token]:
    """The `largest dog` need only be larger than other dogs, but the `largest region` than all."""
    [noun] = (token for token in run if token.tag == NOUN)
    return [replace(run[0], tag="LOOK", value=LARGEST_OF_ALL), noun]


def _all_plural(run: list[Token]) -> bool:
    return all(token.value.plural for token in run if token.tag == NOUN)


def _none_of(run: list[Token]) -> list[Token]:
    """`no dogs or cats` is plain English for neither, while `no dog or cat` is taken as logic."""
    either = run[-2].value.value == "or"
    return [run[0].retagged("WITHOUT"), *run[1:]] if either and _all_plural(run) else run


def _none_at_all(run: list[Token]) -> list[Token]:
    """`animals except dogs and cats` has neither, while `bus without cars and sky` has sky."""
    *items, word, last = run
    if word.value.value != "and" or not _all_plural(run):
        return run
    return [*items, replace(word, value=Sense(word.tag, "or", "or")), last]

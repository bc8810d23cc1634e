"""Turns of phrase that mean something other than their words, put into the grammar's terms."""

from __future__ import annotations

from dataclasses import replace
from itertools import zip_longest

from ontology.concepts import Concepts
from ontology.entries import NOUN
from ontology.kinds import FACE, GARMENT, PERSON, is_countable, is_scene, is_thing
from ontology.language.describing import Describer
from ontology.language.quantities import Quantity
from ontology.language.tokens import END, LINK, Token, drop, retag, rewrite, spanning, text_of
from ontology.lexicon import Sense
from ontology.tree import Block, Not, Related, Size

TALL = "tall"
BESIDE = Sense("PREPOSITION", "and")  # relates nothing


class Idioms:
    def __init__(self, concepts: Concepts, describer: Describer) -> None:
        self.concepts, self.describer, self.notes = concepts, describer, describer.notes

    def resolve(self, tokens: list[Token]) -> list[Token]:
        counted = "QUANTITY? NOUN"
        return rewrite(
            tokens,
            ("« NOUN | QUALIFIER » (NOUN | LOOK | UNKNOWN | IGNORED)", self._owner),
            (f"NOUN CONJUNCTION LOOK* NOUN VERB* ({LINK} MUTUAL | RELATION $)", _pair),
            (f"NOUN (VERB | {LINK} | UNKNOWN)+ MUTUAL", _each_other),
            ("NOUN PREPOSITION LOOK+ NOUN (?!NOUN)", self._dressed),
            ("^ LOOK NOUN $", self._unworn),
            (f"NOUN NOUN (?={END} | {LINK})", _animal_face),
            ("LOOK+ NOUN NOUN", self._plural_ends_a_name),
            (f"LOOK+ NOUN (?!NOUN) | NOUN LOOK+ (?={END} | {LINK} | FACT)", self._real_size),
            ("NOUN FREE", _free_of),
            ("(?<!RELATION) (?<!PREPOSITION) IT", drop),  # ready to throw it
            ("CONJUNCTION NOT? « PREPOSITION » IT", retag("RELATION")),  # and riding it
            ("PREPOSITION QUANTITY? LOOK* NOUN RELATION IT", self._seen_from_the_object),
            ("RELATION CONJUNCTION RELATION LOOK* NOUN", _shared_object),
            (f"QUANTITY QUANTITY (?= {END} | {LINK} | FACT)", _of_people),
            ("QUANTITY QUANTITY", _exact_count),
            (f"LOOK* NOUN QUANTITY (?={END})", _count_after),
            (
                f"(^ | OPEN | CONJUNCTION | COMMA | {LINK}) "
                f"« {counted} ((CONJUNCTION | COMMA) {counted})+ » (?!NOUN | LOOK | PLACE)",
                self._repeated,
            ),
            (f"LARGEST REGION NOUN | NOUN COMMA? LARGEST REGION (?={END})", self._largest_of_all),
            ("OR_SO NOUN NOUN", self._more_than),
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
        if person and owner.text.lower().endswith(("'s", "s'")):
            return self.notes.leave_out(run)
        return run

    def _dressed(self, run: list[Token]) -> list[Token]:
        """No detector finds the shirt of a `man in a blue shirt`, but he is largely blue."""
        wearer, word, *looks, garment = run
        is_a = self.concepts.is_a
        if not (is_a(wearer.value.name, PERSON) and is_a(garment.value.name, GARMENT)):
            return run
        self.describer.set_aside(garment)
        return [wearer, replace(word, value=Sense("PREPOSITION", "in")), *looks]

    def _unworn(self, run: list[Token]) -> list[Token]:
        """A `blue shirt` is found only where it is the subject, but is usually on somebody."""
        look, garment = run
        trait = isinstance(look.value, Sense) and look.value.value
        if trait and self.concepts.is_a(garment.value.name, GARMENT):
            worn = f"person in a {look.value.name} {garment.value.name}"
            self.notes.add(f"To find it on someone, try `{worn}`.")
        return run

    def _plural_ends_a_name(self, run: list[Token]) -> list[Token]:
        """The bus of `red city bus` is red, but not the city of `red buildings downtown`."""
        *looks, noun, place = run
        if not noun.value.plural or any(is_thing(self._block(x)) for x in (noun, place)):
            return run
        return [*looks, noun, Token("PREPOSITION", BESIDE, "", noun.end), place]

    def _real_size(self, run: list[Token]) -> list[Token]:
        """A `small kitchen` may fill the photo, and a row of `tall buildings` be wide."""
        [block] = (self._block(token) for token in run if token.tag == NOUN)

        def is_unseen(word: Token) -> bool:
            if word.tag != "LOOK" or not isinstance(word.value, Sense):
                return False
            if word.value.name == TALL:
                return not is_thing(block)
            return is_scene(block) and isinstance(self.concepts.test(word.value), Size)

        return [word.retagged("PLAIN") if is_unseen(word) else word for word in run]

    def _seen_from_the_object(self, run: list[Token]) -> list[Token]:
        """A `table with a cat under it` is above the cat."""
        word, *other, relation, _ = run
        if word.value.name != "with":
            return run
        if converse := self.concepts.keywords["RELATION", relation.value.name].converse:
            word = replace(relation, value=relation.value._replace(name=converse))
        return [word, *other]

    def _repeated(self, run: list[Token]) -> list[Token]:
        """A repeated noun is another region, so `man and woman` are at least 2 people."""
        nouns = [i for i, token in enumerate(run) if token.tag == NOUN]
        done: list[Token] = []
        start = 0
        for here, following in zip_longest(nouns, nouns[1:]):
            if following is None or not self._adds_to(run[here], run[here + 1], run[following]):
                done += [*self._added_up(run[start : here + 1]), *run[here + 1 : here + 2]]
                start = here + 2
        return done

    def _adds_to(self, noun: Token, word: Token, following: Token) -> bool:
        """Whether the following noun is more of the first, as in `three men and a baby`."""
        first, second = noun.value.name, following.value.name
        alike = first == second or (noun.value.narrower and self.concepts.is_a(second, first))
        return bool(alike and (word.tag == "COMMA" or word.value.value == "and"))

    def _added_up(self, run: list[Token]) -> list[Token]:
        nouns = [token for token in run if token.tag == NOUN]
        counts = [token.value for token in run if token.tag == "QUANTITY"]
        # `2 men and 2 women` add up, but `2 dogs and at least 1 dog` are of the same dogs.
        distinct = not counts or any(noun.value.narrower for noun in nouns)
        whole = all(count.low and not count.degree for count in counts)
        if not (nouns[1:] and distinct and whole and is_countable(self._block(nouns[0]))):
            return run
        least = sum(count.low for count in counts) + len(nouns) - len(counts)
        name = nouns[0].value.name
        self.notes.read_as(text_of(run), f"at least {least} {self.concepts.plural(name)}")
        done = [spanning(run, "QUANTITY", Quantity(least)), spanning(run, NOUN, Sense(NOUN, name))]
        kinds = (noun for noun in nouns if noun.value.name != name)
        return done + [x for kind in kinds for x in (kind.retagged("COMMA"), kind)]

    def _largest_of_all(self, run: list[Token]) -> list[Token]:
        """The `largest dog` need only outdo other dogs, but the `largest region` all regions."""
        [noun] = (token for token in run if token.tag == NOUN)
        outdone = Related((self.concepts.relation("smaller than"),), Block())
        return [replace(run[0], tag="LOOK", value=Not(outdone)), noun]

    def _more_than(self, run: list[Token]) -> list[Token]:
        """`more sky than water`"""
        word, first, second = run
        if is_thing(self._block(first)):
            return run
        relation = "larger than" if word.value.value == ">=" else "smaller than"
        link = replace(word, tag="RELATION", value=Sense("RELATION", relation))
        return [first, link, second]

    def _area_of(self, run: list[Token]) -> list[Token]:
        """A `patch of grass` is grass."""
        [noun] = (token for token in run if token.tag == NOUN)
        return run if is_thing(self._block(noun)) else [noun]


def _pair(run: list[Token]) -> list[Token]:
    """`cat and dog next to each other`"""
    first, word, *others = (token for token in run if token.tag != "MUTUAL")
    second = [token for token in others if token.tag in ("LOOK", NOUN)]
    return [first, *others[len(second) :], *second] if word.value.value == "and" else run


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


def _shared_object(run: list[Token]) -> list[Token]:
    """`above or below a table`"""
    first, word, second, *other = run
    again = [other[-1].retagged("IT")] if word.value.value == "and" else other
    return [first, *other, word, second, *again]


def _of_people(run: list[Token]) -> list[Token]:
    """`family of four`"""
    people = replace(run[-1], tag=NOUN, value=Sense(NOUN, PERSON))
    return [*run, people] if run[0].value.vague else run


def _exact_count(run: list[Token]) -> list[Token]:
    """`a group of 5 people`"""
    return run[1:] if run[0].value.vague else run


def _count_after(run: list[Token]) -> list[Token]:
    """`people > 3` is a count, and `platform 9` is none."""
    *block, count = run
    if block[-1].value.plural or count.value.low != count.value.high:
        return [count, *block]
    return [*block, count.retagged("PLAIN")]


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

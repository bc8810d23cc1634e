"""Supplies the subject that a query leaves unsaid: `riding a bike` asks for more than a bike."""

from __future__ import annotations

from ontology.concepts import Concepts
from ontology.entries import NOUN
from ontology.kinds import ANIMAL, PERSON
from ontology.language.notes import Notes
from ontology.language.tokens import LINK, Token, rewrite
from ontology.lexicon import Sense

# The values of the verbs that people do. One walks a dog, but a `sitting dog` sits by itself.
OF_PEOPLE, TO_ANIMALS = "people", "people, to animals"
# The prepositions that some verbs are read as: `holding`, `riding`, `wearing`.
FROM_VERBS = {"with", "on", "wearing"}


def supply_doer(tokens: list[Token], concepts: Concepts, notes: Notes) -> list[Token]:
    def done_to(run: list[Token]) -> list[Token]:
        verb, *between, last = run
        # With no word between them, they may be one name: `riding boots`, `playing field`.
        joined = last.tag == NOUN and last.start == verb.end + 1 and verb.value.name != "wearing"
        if joined or not _needs_a_doer(verb):
            return run
        if verb.tag == "VERB" and last.tag == NOUN and not _has_link(between):
            doers = [PERSON] if verb.value.value == TO_ANIMALS else [PERSON, ANIMAL]
            if any(concepts.is_a(last.value.name, doer) for doer in doers):
                return run
        notes.read_as(verb.text, "something that a person is doing")
        return [Token(NOUN, Sense(NOUN, PERSON), PERSON, verb.start), *run]

    return rewrite(
        tokens,
        (f"^ ((VERB {LINK}? | PREPOSITION) QUANTITY? LOOK* NOUN | PREPOSITION LOOK)", done_to),
    )


def _needs_a_doer(word: Token) -> bool:
    of_people = word.value.value in (OF_PEOPLE, TO_ANIMALS) or word.value.name in FROM_VERBS
    return of_people and word.text.lower().split()[0].endswith("ing")


def _has_link(run: list[Token]) -> bool:
    return any(token.tag in ("PREPOSITION", "RELATION") for token in run)

"""Takes a query through every stage, from text to tree."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from lark.exceptions import VisitError

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN
from ontology.errors import QueryError
from ontology.kinds import goes_by_meaning
from ontology.language.attachment import attach
from ontology.language.builder import Builder
from ontology.language.dates import fold_dates
from ontology.language.doers import supply_doer
from ontology.language.examples import fold_examples
from ontology.language.grammar import Grammar
from ontology.language.guessing import Guesser
from ontology.language.idioms import Idioms
from ontology.language.notes import Notes
from ontology.language.quantities import fold_quantities
from ontology.language.scanner import MAX_DEPTH, scan
from ontology.language.tagger import Tagger
from ontology.language.tokens import Token, rewrite
from ontology.lexicon import Sense
from ontology.tree import Format, Largest, Query


@dataclass(frozen=True)
class Reading:
    tree: Query
    notes: list[str]  # each guess, correction and omission


def read(
    text: str, lang: str, concepts: Concepts, grammar: Grammar, today: date | None = None
) -> Reading:
    notes = Notes()
    tokens = _tokenise(text, lang, concepts, notes, today or date.today())
    try:
        tree = Builder(concepts, notes).transform(grammar.parse(tokens))
    except VisitError as error:
        raise error.orig_exc from None
    concepts.check_size(tree)
    for token in tokens:
        if token.tag in ("NOUN", "PHRASE") and goes_by_meaning(token.value):
            notes.add(_by_meaning(token))
    return Reading(tree, list(notes))


def _by_meaning(token: Token) -> str:
    if token.tag == "NOUN" and (token.value.detectors or token.value.narrower):
        return f"“{token.text}” is partly matched by meaning, which is rougher."
    words = token.text if token.tag == "NOUN" else token.value.text
    return f"No detector knows “{words}”, so it is matched by meaning, which is rougher."


def _tokenise(text: str, lang: str, concepts: Concepts, notes: Notes, today: date) -> list[Token]:
    """What the grammar is given."""
    tagger = Tagger(concepts.lexicon, lang, notes)
    tokens = fold_examples(fold_quantities(fold_dates(tagger.tag(scan(text)), today, notes)))
    tokens = Idioms(concepts, notes).resolve(supply_doer(tokens, concepts, notes))
    tokens = Guesser(concepts, tagger.speller).guess(tokens)
    _note_shortfalls(tokens, tagger.speller.lang, concepts, notes)
    rewrite(tokens, (f"(NOT | NO | NON | WITHOUT){{{MAX_DEPTH + 1}}}", _too_deep))
    return attach([_meaning(token, concepts) for token in tokens], notes)


def _note_shortfalls(tokens: list[Token], lang: str, concepts: Concepts, notes: Notes) -> None:
    """Where a word means less here than it does to people."""
    for token in tokens:
        if isinstance(token.value, Sense) and token.value.narrower:
            notes.widened(token.text, token.value.name)
        if token.tag == NOUN and (note := concepts.entries[token.value.name].scope_note):
            notes.add(note)
    match tokens:
        case [Token("NOUN", Sense(name=name, narrower=True), text)] if lang == ENGLISH:
            words = " ".join(text.lower().split())
            notes.add(f'To narrow it, teach the word by example, or try `{name} about:"{words}"`.')


def _too_deep(run: list[Token]) -> list[Token]:
    raise run[-1].error(f"A query can be nested up to {MAX_DEPTH} deep.")


def _meaning(token: Token, concepts: Concepts) -> Token:
    """The token, with a word's sense exchanged for its piece of the tree."""
    sense: Any = token.value
    if not isinstance(sense, Sense):
        return token
    match token.tag:
        case "NOUN":
            try:
                return replace(token, value=concepts.compile(sense.name))
            except QueryError as error:
                error.position = token.start
                raise
        case "LOOK" | "PLACE":
            return replace(token, value=concepts.test(sense))
        case "LARGEST":
            return replace(token, tag="LOOK", value=Largest())
        case "REGION":
            return replace(token, value=None)
        case "FORMAT":
            shape: Any = sense.value
            return replace(token, tag="FACT", value=Format(shape))
    return token

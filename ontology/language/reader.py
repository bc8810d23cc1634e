"""Takes a query through every stage, from text to tree."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from itertools import zip_longest
from typing import Any

from lark.exceptions import VisitError

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN
from ontology.errors import QueryError
from ontology.kinds import goes_by_meaning
from ontology.language.attachment import attach
from ontology.language.builder import Builder
from ontology.language.dates import fold_dates
from ontology.language.describing import Describer
from ontology.language.doers import supply_doer
from ontology.language.examples import fold_examples
from ontology.language.grammar import Grammar
from ontology.language.guessing import Guesser
from ontology.language.idioms import Idioms
from ontology.language.notes import Notes
from ontology.language.preferences import preferences_last
from ontology.language.quantities import fold_quantities
from ontology.language.scanner import MAX_DEPTH, scan
from ontology.language.tagger import Tagger
from ontology.language.tokens import Token, rewrite
from ontology.lexicon import Sense
from ontology.logic import walk
from ontology.tree import Format, Largest, Query


@dataclass(frozen=True)
class Reading:
    tree: Query
    notes: list[str]  # each guess, correction and omission


def read(
    text: str,
    lang: str,
    concepts: Concepts,
    grammar: Grammar,
    today: date | None = None,
    defining: bool = False,
) -> Reading:
    """A definition has no results to order, so when `defining`, every word is required."""
    notes = Notes()
    tagger = Tagger(concepts.lexicon, lang, notes)
    dated = fold_dates(tagger.tag(scan(text)), today or date.today(), notes)
    typed = fold_examples(fold_quantities(dated))
    describer = Describer(text, typed, concepts, tagger.speller)
    tokens = _interpret(typed, concepts, describer)
    try:
        tree = Builder(concepts, notes).transform(grammar.parse(tokens))
    except VisitError as error:
        raise error.orig_exc from None
    concepts.check_size(tree)
    tree = preferences_last(tree, tokens, concepts)
    if defining:
        describer.leave_out()
    else:
        tree = describer.describe(tree, tokens)
    for token in tokens:
        by_meaning = token.tag in ("NOUN", "PHRASE") and goes_by_meaning(token.value)
        if by_meaning and token.value in walk(tree):
            notes.add(_by_meaning(token))
    return Reading(tree, list(notes))


def _by_meaning(token: Token) -> str:
    if token.tag == "NOUN" and (token.value.detectors or token.value.narrower):
        return f"“{token.text}” is partly matched by meaning, which is rougher."
    words = token.text if token.tag == "NOUN" else token.value.text
    return f"No detector knows “{words}”, so it is matched by meaning, which is rougher."


def _interpret(typed: list[Token], concepts: Concepts, describer: Describer) -> list[Token]:
    """What the grammar is given."""
    notes = describer.notes
    tokens = Idioms(concepts, describer).resolve(supply_doer(typed, concepts, notes))
    tokens = Guesser(concepts, describer).guess(tokens)
    _note_shortfalls(tokens, concepts, describer)
    rewrite(tokens, (f"(NOT | NO | NON | WITHOUT){{{MAX_DEPTH + 1}}}", _too_deep))
    return attach([_meaning(token, concepts) for token in tokens], notes)


def _note_shortfalls(tokens: list[Token], concepts: Concepts, describer: Describer) -> None:
    """Where a word means less here than it does to people."""
    notes = describer.notes
    for token, following in zip_longest(tokens, tokens[1:]):
        # Nothing is close to a phrase, so the `eating` of `eating leaves` is not read as `with`.
        idle = token.tag == "PREPOSITION" and following and following.tag == "PHRASE"
        if isinstance(token.value, Sense) and token.value.narrower and not idle:
            notes.widened(token.text, token.value.name)
        if token.tag == NOUN and (note := concepts.entries[token.value.name].scope_note):
            notes.add(note)
    match tokens:
        case [Token("NOUN", Sense(name=name, narrower=True), text)] if (
            describer.speller.lang == ENGLISH and not describer.is_told_by_meaning(tokens[0])
        ):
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

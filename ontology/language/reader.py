"""Takes a query through every stage, from text to tree."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

from lark.exceptions import VisitError

from ontology.errors import QueryError
from ontology.kinds import goes_by_meaning
from ontology.language.attachment import attach
from ontology.language.builder import Builder
from ontology.language.dates import fold_dates
from ontology.language.examples import fold_examples
from ontology.language.guessing import Guesser
from ontology.language.quantities import fold_quantities
from ontology.language.scanner import MAX_DEPTH, scan
from ontology.language.tagger import Tagger
from ontology.language.tokens import Token, rewrite
from ontology.lexicon import Sense
from ontology.tree import Format, Largest, Query

if TYPE_CHECKING:
    from ontology.concepts import Concepts


@dataclass(frozen=True)
class Reading:
    tree: Query
    notes: list[str]  # each guess, correction and omission


def read(text: str, lang: str, concepts: Concepts, today: date | None = None) -> Reading:
    notes: list[str] = []
    tokens = tokenise(text, lang, concepts, notes, today)
    try:
        tree = Builder(concepts, notes).transform(concepts.grammar.parse(tokens))
    except VisitError as error:
        raise error.orig_exc from None
    concepts.check_size(tree)
    notes += [
        f"No detector knows “{token.text if token.tag == 'NOUN' else token.value.text}”, "
        "so it is matched by meaning, which is rougher."
        for token in tokens
        if token.tag in ("NOUN", "PHRASE") and goes_by_meaning(token.value)
    ]
    return Reading(tree, list(dict.fromkeys(notes)))


def tokenise(
    text: str, lang: str, concepts: Concepts, notes: list[str], today: date | None = None
) -> list[Token]:
    """What the grammar is given."""
    tagger = Tagger(concepts.lexicon, lang, notes)
    tokens = fold_dates(tagger.tag(scan(text)), today or date.today(), notes)
    tokens = fold_examples(fold_quantities(tokens))
    tokens = Guesser(tagger.speller.english, notes).guess(tokens)
    rewrite(tokens, f"(NOT | NO | NON | WITHOUT){{{MAX_DEPTH + 1}}}", _too_deep)
    tokens = rewrite(tokens, "NO NOUN (COMMA NOUN)* CONJUNCTION NOUN", _none_of)
    return attach([_meaning(token, concepts) for token in tokens], notes)


def _too_deep(run: list[Token]) -> list[Token]:
    raise run[-1].error(f"A query can be nested up to {MAX_DEPTH} deep.")


def _none_of(run: list[Token]) -> list[Token]:
    """`no dogs or cats` is plain English for neither, while `no dog or cat` is taken as logic."""
    if all(token.value.kind == "plural" for token in run if token.tag == "NOUN"):
        return [run[0].retagged("WITHOUT"), *run[1:]]
    return run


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

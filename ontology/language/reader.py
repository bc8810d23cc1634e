"""Takes a query through every stage, from text to tree."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

from lark.exceptions import VisitError

from ontology.errors import QueryError
from ontology.language import grammar
from ontology.language.attachment import attach
from ontology.language.builder import Builder
from ontology.language.dates import fold_dates
from ontology.language.examples import fold_examples
from ontology.language.quantities import fold_quantities
from ontology.language.scanner import MAX_DEPTH, scan
from ontology.language.tagger import Tagger
from ontology.language.tokens import Token, retag, rewrite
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
    parse = grammar.parse(tokenise(text, lang, concepts, notes, today))
    try:
        tree = Builder(concepts, notes).transform(parse)
    except VisitError as error:
        raise error.orig_exc from None
    concepts.check_size(tree)
    return Reading(tree, list(dict.fromkeys(notes)))


def tokenise(
    text: str, lang: str, concepts: Concepts, notes: list[str], today: date | None = None
) -> list[Token]:
    tagger = Tagger(concepts.lexicon, lang, notes)
    tokens = tagger.tag(scan(text))
    tokens = [
        replace(t, value=float(t.value.value))
        if t.tag == "NUMBER" and isinstance(t.value, Sense)
        else t
        for t in tokens
    ]
    tokens = fold_examples(fold_quantities(fold_dates(tokens, today or date.today(), notes)))
    # Away from a date or a number, these are ordinary words.
    tokens = rewrite(tokens, "SEASON | UNIT | LAST | AGO | STARS", retag("COMPOUND"))
    tokens = tagger.guesser.place_unknown(tokens)
    rewrite(tokens, f"(NOT | NO | WITHOUT){{{MAX_DEPTH + 1}}}", _too_deep)
    return attach([_meaning(token, concepts) for token in tokens], notes)


def _too_deep(run: list[Token]) -> list[Token]:
    raise run[-1].error(f"A query can be nested up to {MAX_DEPTH} deep.")


def _meaning(token: Token, concepts: Concepts) -> Token:
    """The token, with a word's sense exchanged for its piece of the tree."""
    sense: Any = token.value
    if not isinstance(sense, Sense):
        return token
    try:
        match token.tag:
            case "NOUN":
                return replace(token, value=concepts.compile(sense.name))
            case "LOOK" | "PLACE":
                return replace(token, value=concepts.test(sense))
            case "LARGEST":
                return replace(token, tag="LOOK", value=Largest())
            case "REGION":
                return replace(token, value=None)
            case "FORMAT":
                return replace(token, tag="FACT", value=Format(sense.value))  # type: ignore[arg-type]
    except QueryError as error:
        error.position = token.start
        raise
    return token

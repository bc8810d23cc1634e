"""Takes out of a tree what only orders its results, so as to ask it once, of the whole answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN, key_of
from ontology.kinds import is_only_meaning
from ontology.language.tokens import Token
from ontology.logic import join, walk
from ontology.tree import SOUGHT, And, Concept, Or, Preference, Query


def preference(text: str, concepts: Concepts) -> Preference:
    """Every street is much like a `rainy street`, so the words that name no thing are stressed."""
    words, rest = key_of(Preference(text).words).split(), []
    named = False
    while words:
        length, senses, _ = concepts.lexicon.longest(words, ENGLISH)
        nouns = (x for x in senses if x.role == NOUN and not x.narrower)
        known = any(not is_only_meaning(concepts.compile(noun.name)) for noun in nouns)
        if not (known or any(sense.role == "FILLER" for sense in senses)):
            rest += words[: length or 1]
        named |= known
        words = words[length or 1 :]
    return Preference(text, " ".join(rest) if named else "", tuple(_sought(text, concepts)))


def _sought(text: str, concepts: Concepts) -> Iterator[Concept]:
    for marked in SOUGHT.findall(text):
        words = key_of(marked).split()
        length, senses, _ = concepts.lexicon.longest(words, ENGLISH)
        if length == len(words):
            yield from [concepts.compile(x.name) for x in senses if x.role == NOUN][:1]


def without(node: Any, unwanted: Callable[[Any], bool]) -> Any:
    """The tree, less the unwanted parts that are neither negated nor the whole of a choice."""
    match node:
        case And(parts):
            return join(And, (without(part, unwanted) for part in parts))
        case Or(parts):
            return join(Or, (without(part, unwanted) or part for part in parts))
    return None if unwanted(node) else node


def preferences_last(tree: Query, tokens: list[Token], concepts: Concepts) -> Query:
    """Wherever `prefer:` was typed, it becomes a last requirement of the whole query."""
    typed = {token.value: token for token in tokens if isinstance(token.value, Preference)}
    if not typed:
        return tree
    rest = without(tree, lambda node: isinstance(node, Preference))
    for node in walk(rest):
        if isinstance(node, Preference):
            raise typed[node].error(
                "“prefer:” only orders the results, so it cannot be negated or be one of a choice. "
                "“about:” can."
            )
    whole: Query = join(And, [rest, *(preference(x.text, concepts) for x in typed)])
    return whole

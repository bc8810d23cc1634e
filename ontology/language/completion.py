"""Offers the words that can come next in a half-typed query."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN, WORD, key_of
from ontology.errors import QueryError
from ontology.kinds import is_thing
from ontology.language.reader import read
from ontology.lexicon import Sense
from ontology.tree import Block, Concept

LABEL_WORDS = 4
# The roles worth offering: what to call each, and words of that role which would end a query.
# The grammar allows a role next if the query reads with those words added.
ROLES = {
    NOUN: ("thing", "dog"),
    "LOOK": ("look", "red dog"),
    "CONJUNCTION": ("connective", "and dog"),
    "WITHOUT": ("connective", "without dog"),
    "NO": ("connective", "no dog"),
    "PLACE": ("place", "in the centre"),
    "RELATION": ("relation", "close to dog"),
    "BOUND": ("quantity", "at least 2 dogs"),
    "AMOUNT": ("quantity", "much sky"),
    "MONTH": ("field", "June"),
    "FIELD": ("field", "name:x"),
    "FORMAT": ("field", "square format"),
    "MEASURE": ("field", "brightness at least 1%"),
}
# After a finished requirement, these are offered before any letter is typed.
CONTINUATIONS = (
    "and",
    "without",
    "or",
    "close to",
    "above",
    "below",
    "left half",
    "centre",
    "foreground",
)


@dataclass(frozen=True)
class Completion:
    text: str
    start: int  # it replaces the query from here on
    kind: str
    concept: Concept | None = None


def complete(text: str, lang: str, concepts: Concepts) -> Iterator[Completion]:
    """Likeliest first, and each meaning once."""

    @cache
    def reads(start: int, ending: str) -> bool:
        query = f"{text[:start]} {ending}"
        try:
            read(query + ")" * (query.count("(") - query.count(")")), lang, concepts)
        except QueryError:
            return False
        return True

    if re.search(r"[^\W\d]:\S*$", text) or text.count('"') % 2:
        return  # the value of a field, or a quotation
    offered = set()
    for start, label, sense in _candidates(text, lang, concepts, lambda: reads(len(text), "")):
        kind, ending = ROLES[sense.role]
        if sense[:2] not in offered and reads(start, ending):
            offered.add(sense[:2])
            concept = concepts.compile(sense.name) if sense.role == NOUN else None
            yield Completion(
                label,
                start,
                "scenery" if concept and not is_thing(Block(concept)) else kind,
                concept,
            )


def _candidates(
    text: str, lang: str, concepts: Concepts, finished: Callable[[], bool]
) -> Iterator[tuple[int, str, Sense]]:
    """Labels that begin with the last few words, then with fewer."""
    lexicon = concepts.lexicon
    native = ChainMap(*(layer.get(lang, {}) for layer in lexicon.layers))
    last_words = list(re.finditer(WORD, text))[-LABEL_WORDS:]
    starts = [
        word.start() for word in last_words if re.fullmatch(r"[\w' -]+", text[word.start() :])
    ]
    between_words = not text[-1:].isalnum()
    for start in starts:
        typed = key_of(text[start:]) + " " * between_words
        found = sorted(
            (
                key not in native,
                key != typed,
                sense.name not in lexicon.everyday,
                key != sense.name,
                len(key),
                key,
                sense,
            )
            for key, senses in lexicon.labels(lang)
            if key.startswith(typed)
            for sense in senses
            if sense.role in ROLES
        )
        yield from ((start, _spelling(concepts, sense, key), sense) for *_, key, sense in found)
    if between_words:
        keywords = {
            name: entry for (role, name), entry in concepts.keywords.items() if role in ROLES
        }
        nouns = (
            e
            for e in concepts.entries.values()
            if any(x.startswith(("object:", "taught:")) for x in e.detectors)
        )
        for entry in [keywords[name] for name in CONTINUATIONS] if finished() else nouns:
            label = entry.label(lang)
            spoken = f"in the {label}" if entry.role == "PLACE" and lang == ENGLISH else label
            yield len(text), spoken, Sense(entry.role, entry.name)


def _spelling(concepts: Concepts, sense: Sense, key: str) -> str:
    """The label as it is written, with its accents and capitals."""
    entry = concepts.entries[sense.name] if sense.role == NOUN else concepts.keywords[sense[:2]]
    return next(
        x for x in (entry.name, *(label.text for label in entry.labels)) if key_of(x) == key
    )

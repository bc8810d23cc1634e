"""Offers the words that can come next in a half-typed query."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN, TAUGHT, WORD, Entry, key_of
from ontology.errors import QueryError
from ontology.kinds import is_thing
from ontology.language.grammar import Grammar
from ontology.language.notes import Notes
from ontology.language.reader import read
from ontology.language.scanner import QUOTED, scan
from ontology.language.tagger import Tagger
from ontology.lexicon import Sense
from ontology.tree import Block, Concept

LABEL_WORDS = 4
CONTEXT = 200  # characters. What may come next hardly depends on any before these
CUTS_TRIED = 8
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
# The endings that only a finished requirement can have.
SEQUELS = {"", *(ROLES[role][1] for role in ("CONJUNCTION", "WITHOUT", "RELATION"))}
# Offered before any letter is typed: after a finished requirement, and anywhere else.
CONTINUATIONS = (
    *("and", "without", "or", "close to", "above", "below"),
    *("left half", "centre", "foreground"),
)
OPENINGS = (
    *("person", "dog", "cat", "car", "food", "flowers", "sky", "water", "trees", "building"),
    *("bird", "bicycle", "boat", "snow", "mountain", "sunset"),
)


@dataclass(frozen=True)
class Completion:
    text: str
    start: int  # it replaces the query from here on
    kind: str
    concept: Concept | None = None


def complete(text: str, lang: str, concepts: Concepts, grammar: Grammar) -> Iterator[Completion]:
    """Likeliest first, and each meaning once."""
    if re.search(r"[^\W\d]:\S*$", text) or text.count('"') % 2:
        return  # the value of a field, or a quotation

    def is_query(attempt: str) -> bool:
        try:
            read(_balanced(attempt), lang, concepts, grammar)
        except QueryError:
            return False
        return True

    cut = _cut(text, is_query)
    for completion in _complete(text[cut:], lang, concepts, is_query):
        yield replace(completion, start=cut + completion.start)


def _cut(text: str, is_query: Callable[[str], bool]) -> int:
    """Where the end of a long text can be read by itself, since each kind of offer reads it."""
    if len(text) <= CONTEXT:
        return 0
    gaps = re.compile(r"[\s,()]+").finditer(text, len(text) - CONTEXT)
    cuts = [gap.end() for gap in gaps if text.count('"', gap.end()) % 2 == 0]
    for cut in cuts[:CUTS_TRIED]:
        if is_query(f"{text[cut : cuts[-1]]} dog"):
            return cut
    return cuts[-1] if cuts else 0


def _balanced(text: str) -> str:
    """With the brackets that were cut off, and those that are still to be typed."""
    depths = [0, *accumulate((x == "(") - (x == ")") for x in re.sub(QUOTED, "", text))]
    return "(" * -min(depths) + text + ")" * (depths[-1] - min(depths))


def _complete(
    text: str, lang: str, concepts: Concepts, is_query: Callable[[str], bool]
) -> Iterator[Completion]:
    @cache
    def awaits_object(start: int) -> bool:
        """The reader would forgive `dog with and cat`, but that is no reason to offer it."""
        tokens = Tagger(concepts.lexicon, lang, Notes()).tag(scan(_balanced(text[:start])))
        tags = [token.tag for token in tokens if token.tag != "CLOSE"]
        return bool(tags) and tags[-1] in ("PREPOSITION", "RELATION")

    @cache
    def reads(start: int, ending: str) -> bool:
        try:
            refused = ending in SEQUELS and awaits_object(start)
        except QueryError:
            return False
        return not refused and is_query(f"{text[:start]} {ending}")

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
    """Labels that begin with the last word, or the last few, and where each would start."""
    lexicon = concepts.lexicon
    native = lexicon.tables[lang]
    last_words = list(re.finditer(WORD, text))[-LABEL_WORDS:]
    starts = [
        word.start() for word in last_words if re.fullmatch(r"[\w' -]+", text[word.start() :])
    ]
    between_words = not text[-1:].isalnum()
    found = []
    for start in starts:
        typed = key_of(text[start:]) + " " * between_words
        for key, sense in lexicon.beginning_with(typed, lang):
            if sense.role in ROLES:
                synonym = key != sense.name.lower()
                rare = sense.name not in lexicon.everyday or (synonym and between_words)
                rank = rare, key not in native, start, key != typed, synonym, len(key)
                found.append(((*rank, key), start, key, sense))
    if between_words:
        taught = [e.name for e in concepts.entries.values() if TAUGHT + e.name in e.detectors]
        for name in CONTINUATIONS if finished() else [*taught, *OPENINGS]:
            sense = next(s for s in lexicon.senses(key_of(name), ENGLISH) if s.name == name)
            label = _entry(concepts, sense).label(lang)
            spoken = f"in the {label}" if sense.role == "PLACE" and lang == ENGLISH else label
            yield len(text), spoken, sense
    for _, start, key, sense in sorted(found):
        entry = _entry(concepts, sense)
        labels = (entry.name, *(label.text for label in entry.labels))
        yield start, next(label for label in labels if key_of(label) == key), sense


def _entry(concepts: Concepts, sense: Sense) -> Entry:
    return concepts.entries[sense.name] if sense.role == NOUN else concepts.keywords[sense[:2]]

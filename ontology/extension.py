"""Lays users' words over the shipped vocabulary, and says why a word cannot be accepted."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ontology.concepts import Circular
from ontology.entries import ENGLISH, NOUN, TAUGHT, TOPIC, WORD, Entry, key_of
from ontology.errors import QueryError
from ontology.language.scanner import MAX_LENGTH, pieces
from ontology.lexicon import Lexicon
from ontology.logic import children, walk
from ontology.ontology import Ontology
from ontology.tree import Block, Concept, Like, Phrase, Preference

MAX_WORDS = 2000
MAX_LABELS = 100  # of one word
MAX_LABEL_LENGTH = 60
MAX_LABEL_WORDS = 6
# A label that held one of these would swallow the queries that use it.
RESERVED = {"CONJUNCTION", "NOT", "NO", "WITHOUT"}
# Other keywords' synonyms give way to users' words: `Max` and `Ginger` may well be pets.
LITTLE_WORDS = {"FILLER", "PHOTO", "PREPOSITION", "RELATION", "TO", "WHEN", "IT", "AMOUNT"}
# Words of these roles have no grounding, so they are the very ones that users may want to supply.
UNGROUNDED = {TOPIC, "NAME", "VERB", "QUALIFIER", "ABSENT", "CAMERA"}


def extend(shipped: Ontology, words: Sequence[Entry]) -> Ontology:
    """A word with the name of a shipped concept adds to it, and replaces its definition."""
    if not words:
        return shipped
    known = shipped.concepts.entries
    names = {key_of(word.name): word.name for word in words}

    def parent(name: str) -> str:
        concept = None if name in known or key_of(name) in names else shipped.concept(name)
        return concept.name if concept else names.get(key_of(name), name)

    merged = []
    for word in words:
        base = known.get(word.name, Entry(word.name))
        if base.stand_in and (word.definitions or word.detectors):
            base = Entry(word.name, labels=base.labels)
        # Examples are better evidence than the shipped guess by meaning.
        taught = TAUGHT + word.name in word.detectors
        shipped_rules = tuple(x for x in base.definitions if not (taught and "about:" in x))
        merged.append(
            replace(
                base,
                labels=base.labels + word.labels,
                parents=tuple(dict.fromkeys([*base.parents, *map(parent, word.parents)])),
                detectors=base.detectors + word.detectors,
                definitions=word.definitions or shipped_rules,
                comment=word.comment or base.comment,
                scope_note="" if word.definitions else base.scope_note,
            )
        )
    entries = [*shipped.concepts.keywords.values(), *known.values(), *merged]
    return Ontology(entries, Lexicon(words, shipped.concepts.lexicon), shipped.grammar)


def settle_name(shipped: Ontology, word: Entry, words: Mapping[str, Entry]) -> Entry:
    """Synonyms for `Sofa` are synonyms for `couch`, but defining `sofa` makes a new word."""
    name = " ".join(word.name.split())
    if key_of(name) in words:
        return replace(word, name=words[key_of(name)].name)
    concept = shipped.concept(name)
    grounded = word.definitions or word.detectors
    if not grounded:
        shipped.refuse_widening(name)
    if concept and (key_of(concept.name) == key_of(name) or not grounded):
        name = concept.name
    return replace(word, name=name)


def check(shipped: Ontology, before: Sequence[Entry], words: Sequence[Entry]) -> None:
    """Raise a `QueryError` unless every word can be typed, and ends in something that is seen."""
    if len(words) > MAX_WORDS:
        raise QueryError(f"A library can have up to {MAX_WORDS:,} words of its own.")
    owners: dict[tuple[str, str], str] = {}
    # A label stays the library's own, though a later vocabulary may have a use for it.
    accepted = {(word.name, *label) for word in before for label in _labels(word)}
    for word in words:
        _check_entry(shipped, word)
        for text, lang in _labels(word):
            if (word.name, text, lang) not in accepted:
                _check_label(shipped, word.name, text, lang)
            if owners.setdefault((key_of(text), lang), word.name) != word.name:
                raise QueryError(f"“{text}” already stands for “{owners[key_of(text), lang]}”.")
    ontology = extend(shipped, words)
    _check_removals(extend(shipped, before), ontology, words)
    for word in words:
        try:
            check_meaning(ontology, ontology.concepts.entries[word.name])
        except Circular:
            raise
        except QueryError as error:
            raise QueryError(
                f"In “{word.name}”: {error.message}", error.position, error.suggestions
            ) from None


def _labels(word: Entry) -> list[tuple[str, str]]:
    return [(word.name, ENGLISH), *((x.text, x.lang) for x in word.labels)]


def _check_removals(old: Ontology, new: Ontology, words: Sequence[Entry]) -> None:
    """Left to itself, a definition would read a word that has gone as a typo or a phrase."""
    gone = old.concepts.entries.keys() - new.concepts.entries.keys()
    for word in words if gone else ():
        unchanged = old.concepts.entries.get(word.name, Entry("")).definitions == word.definitions
        trees = [old.read(text).tree for text in word.definitions if unchanged]
        used = {node.name for tree in trees for node in walk(tree) if isinstance(node, Concept)}
        for name in gone & {*used, *word.parents}:
            raise QueryError(f"“{word.name}” depends on “{name}”. Change or delete it first.")


def _check_entry(shipped: Ontology, word: Entry) -> None:
    if word.role != NOUN:
        raise QueryError(f"“{word.name}” is a keyword. Only concepts can be added.")
    if max(map(len, (word.labels, word.parents, word.definitions, word.detectors))) > MAX_LABELS:
        raise QueryError(f"A word can have up to {MAX_LABELS} synonyms, parents or groundings.")
    if len(word.comment) > MAX_LENGTH or not all(map(_storable, [word.comment, *word.definitions])):
        raise QueryError(
            f"A comment or a definition is plain text, of up to {MAX_LENGTH:,} characters."
        )
    base = shipped.concepts.entries.get(word.name)
    if base and word.definitions and not base.definitions:
        raise QueryError(
            f"“{word.name}” is found by a detector, so it cannot be redefined. Choose another name."
        )
    for label in word.detectors:
        if not (label == TAUGHT + word.name or shipped.concept_for(label)):
            raise QueryError(
                f"“{word.name}” is grounded in “{label[:60]}”, which no detector reports."
            )


def _storable(text: str) -> bool:
    return not re.search("[\0\ud800-\udfff]", text)


def _check_label(shipped: Ontology, name: str, text: str, lang: str) -> None:
    lexicon, key = shipped.concepts.lexicon, key_of(text)
    words = key.split()
    if len(text) > MAX_LABEL_LENGTH or len(words) > MAX_LABEL_WORDS:
        raise QueryError(
            f"A word can have up to {MAX_LABEL_LENGTH} characters, in {MAX_LABEL_WORDS} parts."
        )
    if not re.fullmatch(r"[a-z]{2,8}", lang):
        raise QueryError(f"“{lang[:20]}” is not a language tag, such as en or es.")
    spelling = text.replace("’", "'")
    if not re.fullmatch(rf"{WORD}(?:[ -]{WORD})*", spelling) or any(
        piece.tag != "WORD" for piece in pieces(spelling)
    ):
        raise QueryError(
            f"“{text}” cannot be a word. Use letters, spaces and hyphens, and no number on its own."
        )
    senses = lexicon.senses(key, lang)
    if any((sense.role, sense.name) == (NOUN, name) for sense in senses):
        return
    roles = {sense.role for word in words for sense in lexicon.senses(word, ENGLISH)}
    named = [
        sense for sense in senses if key_of(sense.name) == key and sense.role not in UNGROUNDED
    ]
    if roles & RESERVED or any(
        s.role in LITTLE_WORDS or (s in named and s.role != NOUN) for s in senses
    ):
        raise QueryError(f"“{text}” is part of the query language. Choose another word.")
    if named:
        raise QueryError(f"“{text}” is already the name of another concept. Choose another word.")


def check_meaning(ontology: Ontology, entry: Entry) -> None:
    concepts = ontology.concepts
    for parent in entry.parents:
        if parent not in concepts.entries:
            raise QueryError(f"Its parent “{parent[:60]}” is not a concept.")
        if parent in {entry.name, *(below.name for below in concepts.descendants(entry.name))}:
            raise Circular(
                f"The hierarchy is circular: “{entry.name}” is above and below “{parent}”."
            )
    concept = concepts.compile(entry.name)
    if not (concept.detectors or concept.narrower or concept.definitions):
        raise QueryError(
            "It ends in nothing that can be seen. Give it a definition, or teach it by example."
        )
    for text, tree in zip(entry.definitions, concept.definitions, strict=False):
        _check_definition(text, tree)
    for name in concepts.ancestors(entry.name):
        concepts.compile(name)  # it may have grown too large


def _check_definition(text: str, tree: object) -> None:
    nodes = list(walk(tree))
    if any(isinstance(node, Like) for node in nodes):
        raise QueryError(
            "A definition cannot name an example picture, which may be deleted. Teach a word from "
            "the picture instead: that keeps a copy, and the word can be used in definitions."
        )
    if any(isinstance(node, Preference) for node in nodes):
        raise QueryError("A definition cannot use “prefer:”, which only orders. Use “about:”.")
    grounds = [node for node in nodes if not children(node) and node != Block()]
    guessed = [node.text for node in grounds if isinstance(node, Phrase)]
    if len(guessed) == len(grounds) and "about:" not in text:
        advice = f' To match it by meaning, write about:"{guessed[0]}".' if guessed else ""
        raise QueryError(f"“{text}” ends in nothing that a detector can see.{advice}")

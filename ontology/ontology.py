"""The one door to the vocabulary and the language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, cached_property, lru_cache
from pathlib import Path

from ontology import compiled
from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN, Entry, key_of
from ontology.errors import QueryError
from ontology.language.completion import Completion, complete
from ontology.language.grammar import Grammar
from ontology.language.reader import Reading, read
from ontology.language.scanner import MAX_LENGTH
from ontology.language.writer import Writer
from ontology.lexicon import Lexicon, Sense
from ontology.logic import TESTS, leaves
from ontology.tree import Block, Concept, Like, Noun, Phrase, Query, Test


class Ontology:
    """Immutable, and safe to share between threads."""

    def __init__(self, entries: Iterable[Entry], lexicon: Lexicon, grammar: Grammar) -> None:
        self.grammar = grammar
        self.concepts = Concepts(entries, lexicon, self._read_definition)
        # A search writes its parts again for each photo that it explains, and for each page.
        self._written = lru_cache(maxsize=1024)(self._write)
        # Writing reads its text back, and often that is just what was typed.
        self._readings = lru_cache(maxsize=8)(self._read)

    @staticmethod
    @cache
    def shipped(cache_dir: Path) -> Ontology:
        """The vocabulary that comes with the program."""
        entries, lexicon, grammar = compiled.load(cache_dir)
        return Ontology(entries, lexicon, Grammar(grammar))

    @property
    def languages(self) -> list[str]:
        return list(self.concepts.lexicon.languages)

    def read(self, text: str, lang: str = ENGLISH, today: date | None = None) -> Reading:
        """`lang` is a language tag, such as `es-MX`. English is understood in every language."""
        return self._readings(text, self._language(lang), today or date.today())

    def _read(self, text: str, lang: str, today: date) -> Reading:
        return read(text, lang, self.concepts, self.grammar, today)

    def _read_definition(self, text: str, concepts: Concepts) -> Query:
        return read(text, ENGLISH, concepts, self.grammar, defining=True).tree

    def write(self, tree: Query | Test | Noun) -> str:
        """English that reads back as `tree`, in any language. A test or a noun is a fragment."""
        return self._written(tree)

    def _write(self, tree: Query | Test | Noun) -> str:
        """Plain English, unless reading it back shows that it would be misunderstood."""
        text = Writer(self.concepts).write(tree)
        fragment = all(isinstance(leaf, (*TESTS, Concept, Phrase)) for leaf in leaves(tree))
        one_word = isinstance(tree, Like) or (isinstance(tree, Block) and not tree.test)
        if fragment or one_word or len(text) > MAX_LENGTH:
            return text
        explicit = Writer(self.concepts, explicit=True).write
        with suppress(QueryError):
            if explicit(self.read(text).tree) == explicit(tree):
                return text
        return explicit(tree)

    def complete(self, text: str, lang: str = ENGLISH) -> Iterator[Completion]:
        """The words that could finish or follow the last word of `text`, likeliest first."""
        return complete(text, self._language(lang), self.concepts, self.grammar)

    def concept(self, name: str, lang: str = ENGLISH) -> Concept | None:
        """The concept that has this label, even as a narrower one: `puppy` gives `dog`."""
        noun = self._noun(name, lang)
        return self.concepts.compile(noun.name) if noun else None

    def name_of(self, label: str) -> str | None:
        """The name of the concept that means the same as the label, and no more."""
        noun = self._noun(label)
        return noun.name if noun and not noun.narrower else None

    def refuse_widening(self, label: str) -> None:
        """A search may read `puppy` as `dog`, but what is said of puppies must not change `dog`."""
        if (noun := self._noun(label)) and noun.narrower:
            raise QueryError(
                f"“{label:.100}” cannot be told from any other “{noun.name}”, so this would change "
                f"“{noun.name}” itself. Name that if you mean it, or first teach “{label:.100}” "
                "by example."
            )

    def _noun(self, label: str, lang: str = ENGLISH) -> Sense | None:
        words = key_of(label).split()
        length, senses, _ = self.concepts.lexicon.longest(words, self._language(lang))
        return next((s for s in senses if s.role == NOUN and length == len(words)), None)

    def concept_for(self, label: str) -> Concept | None:
        """The concept that an evidence label, such as `object:dog`, stands for."""
        name = self._detected.get(label)
        return self.concepts.compile(name) if name else None

    @cached_property
    def _detected(self) -> dict[str, str]:
        # Where several concepts share a detector, it belongs to the one that has fewest others.
        entries = sorted(self.concepts.entries.values(), key=lambda entry: -len(entry.detectors))
        return {label: entry.name for entry in entries for label in entry.detectors}

    def _language(self, tag: str) -> str:
        lang = tag.lower().replace("_", "-").partition("-")[0]
        return lang if lang in self.languages else ENGLISH

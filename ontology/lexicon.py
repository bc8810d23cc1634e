"""Finds the labels that a run of words spells, in any inflection."""

from __future__ import annotations

from bisect import bisect_left
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ontology.entries import ENGLISH, NOUN, TOPIC, Entry, Label, key_of

INFLECTED = {NOUN, TOPIC, "PLACE", "REGION", "PHOTO", "UNIT", "FORMAT", "ABSENT"}
ADJECTIVES = {"LOOK", "LARGEST", "IGNORED"}  # `rojas` are red, but `oranges` need not be orange
LAST_CHARACTER = chr(0x10FFFF)


class Sense(NamedTuple):
    role: str
    name: str
    value: str = ""
    # Of the label that was typed:
    narrower: bool = False
    plural: bool = False


class Match(NamedTuple):
    length: int = 0  # in words
    senses: Sequence[Sense] = ()
    key: str = ""


class Lexicon:
    """The labels of some entries, laid over those of a `base` lexicon."""

    def __init__(self, entries: Iterable[Entry], base: Lexicon | None = None) -> None:
        own: dict[str, dict[str, list[Sense]]] = defaultdict(dict)
        self.endings: dict[str, list[tuple[str, str]]] = dict(base.endings) if base else {}
        self.languages: dict[str, str] = dict(base.languages) if base else {}  # names, by tag
        # Words that were worth translating, or adding, are those that people are likeliest to mean.
        self.everyday: set[str] = set(base.everyday) if base else set()
        for entry in entries:
            if entry.role == "LANGUAGE":
                rules = (rule.partition(">") for rule in entry.endings)
                self.endings[entry.value] = [(ending, stem) for ending, _, stem in rules]
                self.languages[entry.value] = entry.name
                continue
            if base or any(label.lang != ENGLISH for label in entry.labels):
                self.everyday.add(entry.name)
            for text, lang, kind in (Label(entry.name), *entry.labels):
                senses = own[lang].setdefault(key_of(text), [])
                if not any(sense[:2] == (entry.role, entry.name) for sense in senses):
                    flags = kind == "narrower", kind == "plural"
                    senses.append(Sense(entry.role, entry.name, entry.value, *flags))
        self.beginnings: set[str] = {
            key[:i] for keys in own.values() for key in keys for i, x in enumerate(key) if x == " "
        }
        self.tables: dict[str, Mapping[str, list[Sense]]] = dict(own)
        self._keys: dict[str, list[str]] = {}
        if base:
            self.beginnings |= base.beginnings
            for lang, table in base.tables.items():
                self.tables[lang] = ChainMap(own[lang], table)  # type: ignore[arg-type]

    def keys(self, lang: str) -> list[str]:
        """The labels open to a speaker of `lang`, who may also use English, in order."""
        if lang not in self._keys:
            self._keys[lang] = sorted({*self.tables[lang], *self.tables[ENGLISH]})
        return self._keys[lang]

    def beginning_with(self, start: str, lang: str) -> Iterator[tuple[str, Sense]]:
        keys = self.keys(lang)
        for key in keys[bisect_left(keys, start) : bisect_left(keys, start + LAST_CHARACTER)]:
            for language in dict.fromkeys((lang, ENGLISH)):
                yield from ((key, sense) for sense in self.tables[language].get(key, ()))

    def senses(self, key: str, lang: str) -> Sequence[Sense]:
        """What a label can mean, spelt exactly so."""
        match = self.longest(key.split(), lang)
        return match.senses if match.key == key else ()

    def native(self, key: str, lang: str) -> Sequence[Sense]:
        """What the words can mean in `lang` alone, in any inflection."""
        words = key.split()
        match = self._longest(words, lang)
        return match.senses if match.length == len(words) else ()

    def stems(self, word: str, lang: str) -> list[str]:
        """The word itself, then each word that it could be an inflection of."""
        rules = self.endings.get(lang, ())
        stems = (word.removesuffix(old) + new for old, new in rules if word.endswith(old))
        return [word, *(stem for stem in stems if len(stem) > 1)]

    def longest(self, words: Sequence[str], lang: str) -> Match:
        """The longest label that the words begin with, in `lang` or in English."""
        english = self._longest(words, ENGLISH)
        if lang == ENGLISH:
            return english
        native = self._longest(words, lang)
        # Names hold in every language, so that any reading can be typed back in.
        named = any(key_of(sense.name) == english.key for sense in english.senses)
        return english if (english.length, named) > (native.length, False) else native

    def _longest(self, words: Sequence[str], lang: str) -> Match:
        table = self.tables.get(lang, {})
        roles = INFLECTED if lang == ENGLISH else INFLECTED | ADJECTIVES
        best, begun = Match(), [""]
        for length, word in enumerate(words, 1):
            keys = [f"{start} {x}".lstrip() for start in begun for x in self.stems(word, lang)]
            for key in keys:
                senses = table.get(key, [])
                if key != " ".join(words[:length]):
                    senses = [x._replace(plural=True) for x in senses if x.role in roles]
                if senses:
                    best = Match(length, senses, key)
                    break
            if not (begun := [key for key in keys if key in self.beginnings]):
                break
        return best

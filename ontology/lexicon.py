"""Finds the labels that a run of words spells, in any inflection."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ontology.entries import ENGLISH, NOUN, Entry, LabelKind, key_of

# Names are English, and hold in every language, so that any reading can be typed back in.
NAMES = ""
INFLECTED = {NOUN, "PLACE", "REGION", "PHOTO", "UNIT", "FORMAT"}
ADJECTIVES = {"LOOK", "LARGEST", "IGNORED"}  # `rojas` are red, but `oranges` need not be orange


class Sense(NamedTuple):
    role: str
    name: str
    value: str = ""
    kind: LabelKind = "synonym"  # of the label that was typed


class Lexicon:
    """The labels of some entries, laid over those of a `base` lexicon."""

    def __init__(self, entries: Iterable[Entry], base: Lexicon | None = None) -> None:
        labels: dict[str, dict[str, list[Sense]]] = defaultdict(dict)
        self.endings: dict[str, list[tuple[str, str]]] = dict(base.endings) if base else {}
        # Words that were worth translating are the ones that people are likeliest to mean.
        self.everyday: set[str] = set(base.everyday) if base else set()
        for entry in entries:
            if entry.role == "LANGUAGE":
                rules = (rule.partition(">") for rule in entry.endings)
                self.endings[entry.value] = [(ending, stem) for ending, _, stem in rules]
                continue
            if base or any(label.lang != ENGLISH for label in entry.labels):
                self.everyday.add(entry.name)
            sense = Sense(entry.role, entry.name, entry.value)
            for lang in (NAMES, ENGLISH):
                labels[lang].setdefault(key_of(entry.name), []).append(sense)
            for text, lang, kind in entry.labels:
                senses = labels[lang].setdefault(key_of(text), [])
                if sense not in senses:
                    senses.append(sense._replace(kind=kind))
        self.layers: list[dict[str, dict[str, list[Sense]]]] = [dict(labels)]
        self.beginnings: set[str] = {
            key[:i] for keys in labels.values() for key in keys for i in _spaces(key)
        }
        if base:
            self.layers += base.layers
            self.beginnings |= base.beginnings

    def senses(self, key: str, lang: str) -> list[Sense]:
        """What a label can mean to a speaker of `lang`, who may also use English."""
        for layer in self.layers:
            foreign = lang != ENGLISH and key not in layer.get(NAMES, ())
            if found := (foreign and layer.get(lang, {}).get(key)) or layer.get(ENGLISH, {}).get(
                key
            ):
                return found
        return []

    def labels(self, lang: str) -> Iterator[tuple[str, list[Sense]]]:
        for layer in self.layers:
            for language in dict.fromkeys((lang, ENGLISH)):
                yield from layer.get(language, {}).items()

    def stems(self, word: str, lang: str) -> list[str]:
        """The word itself, then each word that it could be an inflection of."""
        rules = (rule for language in (lang, ENGLISH) for rule in self.endings.get(language, ()))
        stems = (word.removesuffix(old) + new for old, new in rules if word.endswith(old))
        return list(dict.fromkeys([word, *(stem for stem in stems if len(stem) > 1)]))

    def longest(self, words: Sequence[str], lang: str) -> tuple[int, list[Sense]]:
        """How many of the first words make up one label, and its senses."""
        best: tuple[int, list[Sense]] = (0, [])
        begun = [""]
        for length, word in enumerate(words, 1):
            keys = [
                f"{start} {stem}".lstrip() for start in begun for stem in self.stems(word, lang)
            ]
            found = (self._inflected(key, " ".join(words[:length]), lang) for key in keys)
            if senses := next(filter(None, found), None):
                best = (length, senses)
            if not (begun := [key for key in keys if key in self.beginnings]):
                break
        return best

    def _inflected(self, key: str, typed: str, lang: str) -> list[Sense]:
        senses = self.senses(key, lang)
        if key == typed:
            return senses
        roles = INFLECTED if lang == ENGLISH else INFLECTED | ADJECTIVES
        return [
            s if s.kind == "narrower" else s._replace(kind="plural")
            for s in senses
            if s.role in roles
        ]


def _spaces(key: str) -> Iterator[int]:
    return (i for i, letter in enumerate(key) if letter == " ")

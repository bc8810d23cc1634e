"""Puts right what is not a word at all: typos, emoji and words of another language."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from functools import cached_property

from ontology import english
from ontology.entries import ENGLISH, NOUN, key_of
from ontology.errors import QueryError
from ontology.language.tokens import Token
from ontology.lexicon import Lexicon

MAX_CORRECTIONS = 20
SUGGESTIONS = 3


class Speller:
    def __init__(self, lexicon: Lexicon, lang: str, notes: list[str]) -> None:
        self.lexicon, self.lang, self.notes = lexicon, lang, notes

    def english(self, key: str) -> english.EnglishWord | None:
        return next(filter(None, map(english.look_up, self.lexicon.stems(key, ENGLISH))), None)

    def mend(self, tokens: list[Token], looked_up: list[Token]) -> list[Token]:
        """The tokens, with each word that is neither known nor English replaced, or refused."""
        strange = [t for t in looked_up if t.tag == "UNKNOWN" and not self.english(t.value)]
        if len(strange) > MAX_CORRECTIONS:
            raise self.refusal(strange[0])
        mended = {token.start: self._mend(token) for token in strange}
        return [new for token in tokens for new in mended.get(token.start, [token])]

    def _mend(self, token: Token) -> list[Token]:
        for lang in self.lexicon.endings:
            if senses := self.lexicon.longest([token.value], lang).senses:
                self.notes.append(f"Read “{token.text}” as “{senses[0].name}”.")
                return [replace(token, tag="SENSES", value=senses)]
        word = token.value
        meant = self._emoji(token.text) or self._spelling(word) or self._run_together(word)
        if meant is None:
            raise self.refusal(token)
        self.notes.append(f"Read “{token.text}” as “{meant}”.")
        words = meant.split()
        return [
            Token("WORD", x, x, token.start + len(" ".join([*words[:i], ""])))
            for i, x in enumerate(words)
        ]

    def _is_noun(self, key: str) -> bool:
        return any(
            sense.role == NOUN for sense in self.lexicon.longest(key.split(), self.lang).senses
        )

    def _emoji(self, symbol: str) -> str | None:
        """By its name in Unicode, such as `dog face` or `beach with umbrella`."""
        if len(symbol) > 1 or unicodedata.category(symbol) != "So":
            return None
        name = key_of(unicodedata.name(symbol, "")).partition(" with ")[0].removesuffix(" face")
        known = filter(self._is_noun, [name, *name.split()])
        return next(known, None) or next(filter(self.english, reversed(name.split())), None)

    def _spelling(self, word: str) -> str | None:
        """The nearest label, or else common word, within a slip or two of the finger."""
        # Only English has a word list, so elsewhere a short word may well be a real one.
        shortest = 3 if self.lang == ENGLISH else 6
        if len(word) < 3 or not word.isalpha():
            return None
        labels = self._nearest(
            self.lexicon.stems(word, self.lang), self._labels, 1 + (len(word) > 6)
        )
        if len(word) < shortest:
            labels = [(cost, key) for cost, key in labels if sorted(key) == sorted(word)]
        if labels and labels[0][0] <= 1:
            return labels[0][1]
        # `weding` is a wedding, but `elefant` is no adjective.
        common = self._nearest([word], english.common_words(), 1) if word[shortest + 1 :] else []
        nouns = [(cost, key) for cost, key in common if (x := self.english(key)) and x.part != "a"]
        nearest = nouns or labels or common
        return nearest[0][1] if nearest else None

    def _run_together(self, word: str) -> str | None:
        halves = ((word[:i], word[i:]) for i in range(3, min(len(word) - 2, 20)))
        fits = (
            f"{a} {b}" for a, b in halves if self.lexicon.senses(a, self.lang) and self._is_noun(b)
        )
        return next(fits, None)

    @cached_property
    def _labels(self) -> list[str]:
        return [key for key, _ in self.lexicon.labels(self.lang) if key[-1].isalpha()]

    def _nearest(self, words: list[str], choices: list[str], slips: int) -> list[tuple[int, str]]:
        from rapidfuzz import distance, process

        def oddness(word: str, choice: str) -> tuple[bool, ...]:
            """People mostly mean everyday words, and swap or miss letters after the first."""
            names = {sense.name for sense in self.lexicon.senses(choice, self.lang)}
            rare = self.lexicon.everyday.isdisjoint(names)
            return (
                rare,
                choice[0] != word[0],
                sorted(choice) != sorted(word),
                len(choice) < len(word),
            )

        found = sorted(
            (cost, word != words[0], oddness(word, choice), choice)
            for word in words
            for choice, cost, _ in process.extract(
                word, choices, scorer=distance.OSA.distance, score_cutoff=slips, limit=30
            )
        )
        return [(int(cost), choice) for cost, _, _, choice in found]

    def refusal(self, token: Token) -> QueryError:
        word = token.value[:40] or "?"
        near = self._nearest([word], self._labels, len(word) + 3)
        nouns = list(dict.fromkeys(key for _, key in near if self._is_noun(key)))
        return token.error(
            f"“{token.text[:40]}” is not a word that can be searched for. Check its spelling, "
            "or put keyword:, folder:, name: or text: before it.",
            *nouns[:SUGGESTIONS],
            *([f"keyword:{token.text}"] if token.text.isalnum() else []),
        )

    def unknown_field(self, token: Token, name: str) -> QueryError:
        fields = [key for key, _ in self.lexicon.labels(self.lang) if key.endswith(":")]
        near = self._nearest([f"{name[:40].lower()}:"], fields, 50)
        suggestions = (key for _, key in near[:SUGGESTIONS])
        return token.error(f"There is no field called “{name[:40]}:”.", *suggestions)

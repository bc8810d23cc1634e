"""Finds a use for English words that the ontology lacks. Every guess leaves a note."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ontology.english import EnglishWord
from ontology.entries import NOUN, key_of
from ontology.language.tagger import widening
from ontology.language.tokens import Token, begins, retag, rewrite, spanning
from ontology.lexicon import Sense
from ontology.tree import Field, Or, Phrase

# A KIND is a noun with a phrase of its own: a `seagull` is a bird, and is about:seagull.
THING = "(NOUN | KIND)"
LOOSE = "(UNKNOWN | PLAIN | ACTION | VERB | IGNORED)+"
PARTICLE = "(PREPOSITION (?=CONJUNCTION | COMMA | CLOSE | FACT | PREPOSITION | $))?"  # taking off


class Guesser:
    def __init__(self, english: Callable[[str], EnglishWord | None], notes: list[str]) -> None:
        self.english, self.notes = english, notes

    def guess(self, tokens: list[Token]) -> list[Token]:
        """Each becomes a broader concept, a name, part of a phrase, or nothing."""
        # Away from a date or a number, these are ordinary words.
        tokens = rewrite(tokens, "SEASON | UNIT | LAST | AGO | STARS | FIELD", retag("PLAIN"))
        tokens = rewrite(tokens, "(NOUN | UNKNOWN | VERB | IGNORED){2,}", self._compounds)
        tokens = rewrite(tokens, "UNKNOWN", self._classify)
        between = f"{THING} « (VERB | ACTION)+ » (QUANTITY | LOOK | IGNORED)* {THING}"
        tokens = rewrite(tokens, between, self._skip_verb)
        tokens = rewrite(tokens, "« VERB+ » (PREPOSITION | RELATION | PLACE)", self._skip)
        if not begins(tokens, "IGNORED+ $"):
            tokens = rewrite(tokens, "IGNORED+", self._skip)
        tokens = rewrite(
            tokens,
            f"{LOOSE} {THING} | ({THING} | LOOK*) {LOOSE} (?!{THING} | {LOOSE}) {PARTICLE}",
            self._phrase,
        )
        return rewrite(tokens, "KIND", self._phrase)

    def _compounds(self, run: list[Token]) -> list[Token]:
        """WordNet knows many pairs, such as `police car` and `palm tree`, as one word."""
        done = run[:1]
        for token in run[1:]:
            pair = [done[-1], token]
            known = done[-1].tag == token.tag == NOUN
            word = None if known else self.english(key_of(_text(pair)))
            if word:
                done[-1:] = self._classify(
                    [spanning(pair, "PLAIN", None)], word._replace(loosely=True)
                )
            else:
                done.append(token)
        return done

    def _classify(self, run: list[Token], word: EnglishWord | None = None) -> list[Token]:
        [token] = run
        text = token.text
        word = word or self.english(token.value) or EnglishWord()
        if (
            word.part == "p"
            or (word.also_a_name and text.istitle() and token.start > 0)
            or (word.also_a_name and text.endswith("'s"))
        ):
            self.notes.append(f"“{text}” is a name, so it is looked for in keywords and folders.")
            name = text.removesuffix("'s")
            return [
                replace(
                    token, tag="FACT", value=Or((Field("keyword", name), Field("folder", name)))
                )
            ]
        if word.kind_of:
            if not word.loosely:
                self.notes.append(widening(text, word.kind_of))
            return [
                replace(
                    token, tag="KIND" if word.loosely else NOUN, value=Sense(NOUN, word.kind_of)
                )
            ]
        return [token.retagged("ACTION" if word.part == "v" or text.endswith("ing") else "PLAIN")]

    def _skip(self, run: list[Token]) -> list[Token]:
        self.notes.append(f"Left out “{_text(run)}”, which cannot be seen reliably.")
        return []

    def _skip_verb(self, run: list[Token]) -> list[Token]:
        return [*self._skip(run), spanning(run, "PREPOSITION", Sense("PREPOSITION", "and"))]

    def _phrase(self, run: list[Token]) -> list[Token]:
        """A phrase takes in the noun beside it: `birthday cake` says more than `birthday`."""
        nouns = [token.retagged(NOUN) for token in run if token.tag in (NOUN, "KIND")]
        return [spanning(run, "PHRASE", Phrase(_text(run).lower())), *nouns]


def _text(run: list[Token]) -> str:
    return " ".join(word for token in run for word in token.text.split())

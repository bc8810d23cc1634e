"""Puts right what is not a word at all: typos, emoji, names and words of another language."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from ontology import english
from ontology.entries import ENGLISH, NOUN, TOPIC, key_of
from ontology.errors import QueryError
from ontology.language import typos
from ontology.language.notes import Notes
from ontology.language.senses import roles_of
from ontology.language.tokens import Token
from ontology.lexicon import Lexicon, Sense

MAX_CORRECTIONS = 20
SUGGESTIONS = 3
SHORT = 5  # a name of so few letters is often one slip from a word, as `Wii` is from `wig`
# The roles of words that say something by themselves, as `the` and `never` do not.
TELLING = {NOUN, "LOOK", TOPIC}
JOINING = {"CONJUNCTION", "PREPOSITION"}
LITTLE = {*JOINING, "FILLER", "RELATION", "WITHOUT"}


class Speller:
    def __init__(self, lexicon: Lexicon, lang: str, notes: Notes) -> None:
        self.lexicon, self.lang, self.notes = lexicon, lang, notes

    def english(self, key: str) -> english.EnglishWord | None:
        """WordNet's entry for the word, or a blank one for a real word that it lacks."""
        stems = filter(None, map(english.look_up, self.lexicon.stems(key, ENGLISH)))
        if found := english.look_up(key) or next((x for x in stems if x.part != "p"), None):
            return found
        derived = re.fullmatch(r"(.{3,})(?:less|ish|like|ful)", key)
        real = (derived and english.look_up(derived[1])) or TOPIC in self._roles(key, ENGLISH)
        return english.EnglishWord() if real else None

    def in_english(self, token: Token) -> str:
        if self.lang == ENGLISH or not isinstance(token.value, Sense):
            return token.text
        key = key_of(token.text)
        if token.text.isascii() and token.value in self._senses(key, ENGLISH):
            return token.text
        # `niño` is searched for as a person and `comiendo` as `with`, but they say more.
        fuller = (x for x in self._senses(key) if x.role in (TOPIC, "VERB"))
        return next(fuller, token.value).name.partition(" or ")[0]  # `en` is `in or on`

    def is_adjective(self, token: Token) -> bool:
        word = self.english(key_of(token.text))
        return bool(word and word.part == "a")

    def topic(self, text: str) -> Sense | None:
        return next((x for x in self._senses(key_of(text)) if x.role == TOPIC), None)

    def other_language(self, looked_up: list[Token]) -> str | None:
        """That of the first word which is not English, but is a thing, look or season elsewhere."""
        strange = self._strange(looked_up)
        for lang in self.lexicon.tables:
            for token in strange + self._look_alikes(looked_up, lang):
                if self._roles(key_of(token.text), lang) & {*TELLING, "SEASON"}:
                    name = self.lexicon.languages.get(lang, f"“{lang}”")
                    self.notes.add(f"Read this as {name}, because of “{token.text}”.")
                    return lang
        return None

    def _look_alikes(self, looked_up: list[Token], lang: str) -> list[Token]:
        """English has each word of `hombre con sombrero`. One could be a loan, but not several."""
        if self.lang != ENGLISH or lang == ENGLISH:
            return []
        alike, is_phrase = [], False
        for token in looked_up:
            if token.tag not in ("SENSES", "UNKNOWN"):
                continue
            if not (native := self.lexicon.native(key_of(token.text), lang)):
                return []
            is_phrase |= any(sense.role in LITTLE for sense in native)
            if token.tag == "UNKNOWN" or (NOUN in roles_of(token) and native != token.value):
                alike.append(token)
        return alike if alike[1:] and is_phrase else []  # as `pie pan` is not

    def mend(self, tokens: list[Token], looked_up: list[Token]) -> list[Token]:
        """The tokens, with each word that is neither known nor English replaced, or refused."""
        strange = self._strange(looked_up)
        if len(strange) > MAX_CORRECTIONS:
            raise self.refusal(strange[0])
        # Capitals mark a name only where other words go without.
        marked = any(token.text.islower() for token in tokens)
        trailing = self._after_nouns(looked_up)
        mended = {x.start: self._mend(x, marked, x.start in trailing) for x in strange}
        return [new for token in tokens for new in mended.get(token.start, [token])]

    def _strange(self, looked_up: list[Token]) -> list[Token]:
        return [t for t in looked_up if t.tag == "UNKNOWN" and not self.english(t.value)]

    def _after_nouns(self, looked_up: list[Token]) -> set[int]:
        """Where another language has its adjectives. With no word list, any may well be real."""
        pairs = pairwise(looked_up) if self.lang != ENGLISH else ()
        return {word.start for noun, word in pairs if NOUN in roles_of(noun)}

    def _mend(self, token: Token, capitals_count: bool, describes: bool) -> list[Token]:
        word = token.value
        if len(token.text) == 1 and unicodedata.category(token.text) == "So":
            if not (meant := self._emoji(token.text)):
                return self.notes.leave_out([token])
        else:
            meant = typos.correction(word, self.lexicon, self.lang) or self._run_together(word)
        doubtful = meant is None or (token.start > 0 and len(word) <= SHORT)
        if doubtful and capitals_count and _could_be_a_name(token.text):
            return [token.retagged("NAME")]
        if meant is None and describes:
            return self.notes.leave_out([token], "is not in the vocabulary")
        if meant is None:
            raise self.refusal(token)
        self.notes.read_as(token.text, f"“{meant}”")
        return [
            Token("WORD", x[0], x[0], token.start + x.start()) for x in re.finditer(r"\S+", meant)
        ]

    def _roles(self, key: str, lang: str | None = None) -> set[str]:
        return {sense.role for sense in self._senses(key, lang)}

    def _senses(self, key: str, lang: str | None = None) -> Sequence[Sense]:
        words = key.split()
        length, senses, _ = self.lexicon.longest(words, lang or self.lang)
        return senses if length == len(words) else ()

    def _emoji(self, symbol: str) -> str | None:
        """By its name in Unicode, such as `dog face` or `beach with umbrella`."""
        name = key_of(unicodedata.name(symbol, "")).partition(" with ")[0]
        words = [word for word in name.split() if word != "face"]
        known = (key for key in [" ".join(words), *words] if self._roles(key) & {NOUN, TOPIC})
        found = next(known, None)
        if not found and " " not in name and self.english(name):
            return name
        return None if name.endswith("ing face") else found  # a mood, not a photo of one

    def _run_together(self, word: str) -> str | None:
        """`redcar`, and words such as `videogame` that WordNet has only in two parts."""

        def fits(half: str) -> bool:
            if roles := self._roles(half):
                return bool(roles & (TELLING | JOINING))
            return self.lang == ENGLISH and bool((x := self.english(half)) and x.common)

        halves = ((word[:i], word[i:]) for i in range(3, min(len(word) - 2, 20)))
        return next((f"{a} {b}" for a, b in halves if fits(a) and fits(b)), None)

    def refusal(self, token: Token) -> QueryError:
        near = self._nearest(token.value[:40] or "?", self.lexicon.keys(self.lang))
        nouns = [key for key in near if key[2:] and NOUN in self._roles(key)]
        return token.error(
            f"“{token.text[:40]}” is not a word that can be searched for. Check its spelling, "
            "or put keyword:, folder:, name: or text: before it.",
            *nouns[:SUGGESTIONS],
            *([f"keyword:{token.text}"] if token.text.isalnum() else []),
        )

    def unknown_field(self, token: Token, name: str) -> QueryError:
        fields = [key for key in self.lexicon.keys(self.lang) if key.endswith(":")]
        near = self._nearest(f"{name[:40].lower()}:", fields)
        return token.error(f"There is no field called “{name[:40]}:”.", *near[:SUGGESTIONS])

    def _nearest(self, word: str, choices: list[str]) -> list[str]:
        slips = len(word) + 3  # however far off, since there is nothing better to offer
        return [key for _, key in typos.nearest([word], choices, slips, self.lexicon, self.lang)]


def _could_be_a_name(text: str) -> bool:
    """Capitalised, and either initials or something that can be said."""
    initials = text.isupper() and len(text) <= 4
    return initials or (text[0].isupper() and not re.search("(?i)[b-df-hj-np-tv-xz]{4}", text))

"""Gives each word its role, from the lexicon and from the words around it."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any

from ontology.entries import ENGLISH, fold
from ontology.language.scanner import pieces, unquote
from ontology.language.senses import choose, roles_of
from ontology.language.spelling import Speller
from ontology.language.tokens import Token, drop, rewrite, spanning
from ontology.lexicon import Lexicon, Sense
from ontology.tree import Field, Phrase

REACH = 12  # how many tokens a label, or the context that settles its role, can span
# Inside quotation marks, a word of these roles is just a word.
PLAIN_WORDS = {"UNKNOWN", "FIELD", "VERB", "IGNORED", "SEASON", "UNIT", "LAST", "AGO", "STARS"}


class Tagger:
    def __init__(self, lexicon: Lexicon, lang: str, notes: list[str]) -> None:
        self.lexicon, self.lang, self.notes = lexicon, lang, notes
        self.speller = Speller(lexicon, lang, notes)

    def tag(self, tokens: list[Token]) -> list[Token]:
        """A known word's value becomes its `Sense`, and other English words are UNKNOWN."""
        tokens = self._spoken_fields(tokens)
        tokens = [piece for token in tokens for piece in self._open_literal(token)]
        found = self._look_up(self.speller.mend(tokens, self._look_up(tokens)))
        tagged: list[Token] = []  # from the end, since a role depends on what follows
        for i, token in reversed(list(enumerate(found))):
            if token.tag == "SENSES":
                before, after = found[max(i - REACH, 0) : i], tagged[: -REACH - 1 : -1]
                sense = choose(token.value, before, after, self.lang != ENGLISH)
                value = float(sense.value) if sense.role == "NUMBER" else sense
                token = replace(token, tag=sense.role, value=value)
            if token.tag != "FILLER":
                tagged.append(token)
        tagged.reverse()
        for token in tagged:
            if isinstance(token.value, Sense) and token.value.kind == "narrower":
                self.notes.append(widening(token.text, token.value.name))
        tagged = rewrite(tagged, "NOUN (VERB | RELATION | PREPOSITION | UNKNOWN)+ MUTUAL", _mutual)
        return rewrite(rewrite(tagged, "LOOK PHOTO", _mostly), "PHOTO", drop)

    def _look_up(self, tokens: list[Token]) -> list[Token]:
        """Each longest label becomes one SENSES token."""
        found = []
        at = 0
        while at < len(tokens):
            run = takewhile(lambda token: token.tag == "WORD", tokens[at : at + REACH])
            length, senses, _ = self.lexicon.longest([token.value for token in run], self.lang)
            if length and senses[0].role == "SHORTHAND":
                whole = spanning(tokens[at : at + length], "", None)
                meant = self._look_up(list(pieces(senses[0].value)))
                found += [replace(whole, tag=token.tag, value=token.value) for token in meant]
            elif length:
                found.append(spanning(tokens[at : at + length], "SENSES", senses))
            else:
                token = tokens[at]
                found.append(token.retagged("UNKNOWN") if token.tag == "WORD" else token)
            at += length or 1
        return found

    def _spoken_fields(self, tokens: list[Token]) -> list[Token]:
        """`tagged Fido` is `keyword:Fido`. But `taken with friends` names no camera."""
        words = [word for word in self._look_up(tokens) if roles_of(word) != {"FILLER"}]
        for word, value in pairwise(words):
            senses = word.value if word.tag == "SENSES" else []
            fields = [sense.value for sense in senses if sense.role == "FIELD"]
            literal = value.tag in ("UNKNOWN", "QUOTE")
            if fields and (literal or (len(senses) == 1 and value.tag in ("SENSES", "NUMBER"))):
                field = self._field(spanning([word, value], "", ""), fields[0], unquote(value.text))
                kept = (token for token in tokens if not word.start <= token.start < value.end)
                tokens = sorted([*kept, field], key=lambda token: token.start)
        return tokens

    def _open_literal(self, token: Token) -> list[Token]:
        if token.tag == "QUOTE":
            return self._quotation(token)
        if token.tag == "FILE":
            return [self._field(token, "name", token.text)]
        if token.tag != "FIELD":
            return [token]
        name, _, rest = token.text.partition(":")
        match self.lexicon.senses(fold(name) + ":", self.lang):
            case [Sense(role="EXAMPLE", value=field)]:
                return [replace(token, tag="EXAMPLE", value=(field, unquote(rest.strip())))]
            case [Sense(value=field)]:
                return [self._field(token, field, unquote(rest.strip()))]
        if not self.lexicon.senses(fold(name), self.lang):
            raise self.speller.unknown_field(token, name)
        # `rating:4`, `taken:2019` and `size:large` read as they do without the colon.
        inner = pieces(f"{name} {rest.replace(':', ' ')}", token.start)
        return [piece for part in inner for piece in self._open_literal(part)]

    def _field(self, token: Token, field: Any, text: str) -> Token:
        if not text.strip():
            raise token.error(f"“{token.text.strip()}” needs a value after it.")
        if field == "about":
            return replace(token, tag="PHRASE", value=Phrase(text))
        return replace(token, tag="FACT", value=Field(field, text))

    def _quotation(self, token: Token) -> list[Token]:
        """Quotes around words that are all known only group them. Others make a phrase."""
        inner = list(pieces(token.text[1:-1].replace('"', " "), token.start + 1))
        if not inner:
            raise token.error("There is nothing between these quotation marks.")
        found = self._look_up(inner)
        if not any(roles_of(word) <= PLAIN_WORDS for word in found):
            inner = [piece for part in inner for piece in self._open_literal(part)]
            return [
                Token("OPEN", "", '"', token.start),
                *inner,
                Token("CLOSE", "", '"', token.end - 1),
            ]
        if all(word.tag == "UNKNOWN" and not self.speller.english(word.value) for word in found):
            raise self.speller.refusal(found[0])
        return [self._field(token, "about", " ".join(unquote(token.text).split()))]


def widening(text: str, name: str) -> str:
    return f"Read “{text}” as “{name}”, the nearest that can be searched for."


def _mutual(run: list[Token]) -> list[Token]:
    """Dogs next to `each other` are next to a dog."""
    return [*run[:-1], replace(run[-1], tag="NOUN", value=run[0].value)]


def _mostly(run: list[Token]) -> list[Token]:
    """`blue photos` are mostly blue, but a `close-up photo of a cat` has a large cat in it."""
    look, photo = run
    if not look.value.value:
        return run
    return [
        replace(look, tag="AMOUNT", value=Sense("AMOUNT", "much", "much")),
        look,
        replace(photo, tag="REGION"),
    ]

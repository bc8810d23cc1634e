"""Gives each word its role, from the lexicon and from the words around it."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from ontology.entries import ENGLISH, NOUN, TOPIC, key_of
from ontology.language import fields
from ontology.language.guessing import ORDINARY
from ontology.language.notes import Notes
from ontology.language.scanner import pieces, unquote
from ontology.language.senses import choose, roles_of
from ontology.language.spelling import Speller
from ontology.language.tokens import Token, drop, rewrite, spanning
from ontology.lexicon import Lexicon, Sense

REACH = 12  # how many tokens a label, or the context that settles its role, can span
# Inside quotation marks, a word of these roles is just a word.
PLAIN_WORDS = {"UNKNOWN", "VERB", "IGNORED", "ABSENT", "NAME", "CAMERA", *ORDINARY}


class Tagger:
    def __init__(self, lexicon: Lexicon, lang: str, notes: Notes) -> None:
        self.lexicon, self.notes = lexicon, notes
        self.speller = Speller(lexicon, lang, notes)

    def tag(self, tokens: list[Token]) -> list[Token]:
        """A known word's value becomes its `Sense`, and other English words are UNKNOWN."""
        found = self._share_endings(self._rejoin(self._words(tokens)))
        tagged: list[Token] = []  # from the end, since a role depends on what follows
        for i, token in reversed(list(enumerate(found))):
            if token.tag == "SENSES":
                before, after = found[max(i - REACH, 0) : i], tagged[: -REACH - 1 : -1]
                sense = choose(token.value, before, after, self.speller.lang != ENGLISH)
                value = float(sense.value) if sense.role == "NUMBER" else sense
                token = Token(sense.role, value, token.text, token.start)
            if token.tag != "FILLER":
                tagged.append(token)
        return rewrite(
            tagged[::-1],
            ("LOOK PHOTO", _mostly),
            ("PREPOSITION PHOTO", lambda run: run if run[0].value.name == "with" else []),
            ("PHOTO", drop),
        )

    def _words(self, tokens: list[Token]) -> list[Token]:
        """Looked up, and then again after each change: a typo may be half of a label."""
        found = self._look_up(tokens)
        if lang := self.speller.other_language(found):
            self.speller = Speller(self.lexicon, lang, self.notes)
            found = self._look_up(tokens)
        for step in (self._open_literals, self.speller.mend):
            if (changed := step(tokens, found)) != tokens:
                tokens, found = changed, self._look_up(changed)
        return found

    def _look_up(self, tokens: list[Token]) -> list[Token]:
        """Each longest label becomes one SENSES token."""
        found = []
        at = 0
        while at < len(tokens):
            run = takewhile(lambda token: token.tag == "WORD", tokens[at : at + REACH])
            length, senses, _ = self.lexicon.longest([x.value for x in run], self.speller.lang)
            if length:
                found += self._known(spanning(tokens[at : at + length], "SENSES", senses))
            else:
                token = tokens[at]
                found.append(token.retagged("UNKNOWN") if token.tag == "WORD" else token)
            at += length or 1
        return found

    def _known(self, token: Token) -> list[Token]:
        senses = [sense for sense in token.value if sense.role != TOPIC]
        if not senses:  # like any other English word that the ontology lacks
            text = self.speller.in_english(replace(token, value=token.value[0]))
            return [Token("UNKNOWN", key_of(text), text, token.start)]
        if senses[0].role == "SHORTHAND":
            words = [x for piece in pieces(senses[0].value) for x in self._open_literal(piece)]
            return [replace(token, tag=x.tag, value=x.value) for x in self._look_up(words)]
        return [Token(token.tag, senses, token.text, token.start)]

    def _rejoin(self, found: list[Token]) -> list[Token]:
        """`skate board` is a skateboard, but a `green house` need not be a greenhouse."""
        done = found[:1]
        for token in found[1:]:
            last, match = done[-1], None
            if roles_of(last) <= {NOUN, "UNKNOWN"} and token.start == last.end + 1:
                match = self.lexicon.longest([key_of(last.text + token.text)], self.speller.lang)
            if match and any(sense.role == NOUN for sense in match.senses) and token.text[2:]:
                done[-1] = spanning([last, token], "SENSES", match.senses)
                self.notes.read_as(done[-1].text, f"“{match.key}”")
            else:
                done.append(token)
        return done

    def _share_endings(self, found: list[Token]) -> list[Token]:
        """The `left` of `left or right third` is the left third."""
        for i in reversed(range(len(found) - 2)):
            first, word, second = found[i : i + 3]
            if word.tag == "SENSES" and word.value[0].name == "or" and " " in second.text:
                label = key_of(f"{first.text} {second.text.split()[-1]}")
                senses = self.lexicon.senses(label, self.speller.lang)
                if {x.role for x in senses} & roles_of(second) & {"LOOK", "PLACE", "RELATION"}:
                    found[i] = replace(first, tag="SENSES", value=senses)
        return found

    def _open_literals(self, tokens: list[Token], found: list[Token]) -> list[Token]:
        words = [word for word in found if "FILLER" not in roles_of(word)]
        for field in fields.spoken(words):
            kept = (token for token in tokens if not field.start <= token.start < field.end)
            tokens = sorted([*kept, field], key=lambda token: token.start)
        return [piece for token in tokens for piece in self._open_literal(token)]

    def _open_literal(self, token: Token) -> list[Token]:
        match token.tag:
            case "QUOTE":
                return self._quotation(token)
            case "FILE" | "PATH":
                return [fields.of_file(token, self.notes)]
            case "FIELD":
                return self._field(token)
            case "LOOK" if len(token.text) == 4 and self.lexicon.senses(token.text[1:], ENGLISH):
                return list(pieces(token.text[1:], token.start + 1))  # #bed is a tag, not a colour
        return [token]

    def _field(self, token: Token) -> list[Token]:
        name, _, rest = token.text.partition(":")
        match self.lexicon.senses(key_of(name) + ":", self.speller.lang):
            case [Sense(role="EXAMPLE", value=field)]:
                return [replace(token, tag="EXAMPLE", value=(field, unquote(rest.strip())))]
            case [Sense(value=field)]:
                return [fields.field(token, field, unquote(rest.strip()))]
        if not self.lexicon.longest([key_of(name)], self.speller.lang).length:
            raise self.speller.unknown_field(token, name)
        # `rating:4`, `taken:2019` and `size:large` read as they do without the colon.
        inner = pieces(f"{name} {rest.replace(':', ' ')}", token.start)
        return [piece for part in inner for piece in self._open_literal(part)]

    def _quotation(self, token: Token) -> list[Token]:
        """Quotes around words that are all known only group them. Others make a phrase."""
        inner = list(pieces(token.text[1:-1].replace('"', " "), token.start + 1))
        if not inner:
            raise token.error("There is nothing between these quotation marks.")
        found = self._look_up(inner)
        if not any(roles_of(word) <= PLAIN_WORDS for word in found):
            inner = [piece for part in inner for piece in self._open_literal(part)]
            opening = Token("OPEN", "", '"', token.start)
            return [opening, *inner, Token("CLOSE", "", '"', token.end - 1)]
        if all(word.tag == "UNKNOWN" and not self.speller.english(word.value) for word in found):
            raise self.speller.refusal(found[0])
        return [fields.field(token, "about", " ".join(unquote(token.text).split()))]


def _mostly(run: list[Token]) -> list[Token]:
    """`blue photos` are mostly blue, but a `close-up photo of a cat` has a large cat in it."""
    look, photo = run
    if not (isinstance(look.value, Sense) and look.value.value):
        return run
    much = replace(look, tag="AMOUNT", value=Sense("AMOUNT", "much", "much"))
    return [much, look, photo.retagged("REGION")]

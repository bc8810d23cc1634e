"""Finds a use for English words that the ontology lacks. Every guess leaves a note."""

from __future__ import annotations

from dataclasses import replace

from ontology.concepts import Concepts
from ontology.english import EnglishWord
from ontology.entries import NOUN, key_of
from ontology.kinds import is_only_meaning
from ontology.language.describing import Describer
from ontology.language.tokens import END, LINK, Token, begins, retag, rewrite, spanning, text_of
from ontology.lexicon import Sense
from ontology.tree import Field, Or, Phrase

# Away from a date, a number or a noun, words of these roles are ordinary words.
ORDINARY = ("SEASON", "UNIT", "LAST", "AGO", "PART", "STARS", "FIELD", "FREE", "QUALIFIER")
# A KIND is a noun with a phrase of its own: a `seagull` is a bird, and is about:seagull.
THING = "(NOUN | KIND)"
DOING = "(VERB | ACTION)"
LOOKS = "(LOOK ((CONJUNCTION | COMMA)? LOOK){0,8})?"
LOOSE = f"(UNKNOWN | PLAIN | {DOING} | IGNORED)+"


class Guesser:
    def __init__(self, concepts: Concepts, describer: Describer) -> None:
        self.concepts, self.describer = concepts, describer
        self.speller, self.notes = describer.speller, describer.notes

    def guess(self, tokens: list[Token]) -> list[Token]:
        """Each becomes a broader concept, a name, part of a phrase, or nothing."""
        if begins(tokens, "(IGNORED | UNIT)+ $"):  # all that there is to go by
            return self._phrase(tokens)
        return rewrite(
            tokens,
            (f"NOUN « UNIT » (?!{THING} | UNKNOWN)", retag("IGNORED")),  # a beach day
            (f"^ IGNORED* « UNIT » ({LINK} | NOUN)", retag("IGNORED")),  # a day at the zoo
            (" | ".join(ORDINARY), retag("PLAIN")),
            ("(NOUN | UNKNOWN | VERB | IGNORED | ABSENT){2,}", self._compounds),
            ("(^ | OPEN) « (ABSENT | CONJUNCTION | NO | NOT)* ABSENT » (CLOSE | $)", _refuse),
            (f"(QUANTITY | RELATION) « ABSENT » {END}", _refuse),
            ("^ ABSENT CONJUNCTION | CONJUNCTION? (NO | NOT | WITHOUT)? ABSENT", self._absent),
            ("UNKNOWN", self._classify),
            (f"KIND (?={THING})", retag("PLAIN")),  # cherry blossoms need no tree
            (f"PLAIN ((CONJUNCTION | COMMA) PLAIN){{1,4}} (?={THING})", self._adjectives),
            ("NAME", self._name),
            ("CAMERA", self._camera),
            (f"{DOING} {LINK} (?={END} | {LINK})", _phrasal),
            (f"{THING} « {DOING}+ » (QUANTITY | LOOK | IGNORED)* {THING}", self._skip_verb),
            ("« VERB+ » (PREPOSITION | RELATION | PLACE)", self.notes.leave_out),
            ("(?<!NOUN) IGNORED+ CONJUNCTION (?=LOOK | IGNORED)", lambda run: run[:-1]),
            ("IGNORED+", self.notes.leave_out),
            (f"{LOOSE} {THING} | ({THING} | {LOOKS}) {LOOSE} (?!{THING} | {LOOSE})", self._phrase),
            ("KIND", self._phrase),
        )

    def _compounds(self, run: list[Token]) -> list[Token]:
        """WordNet knows many pairs, such as `police car` and `coffee table`, as one word."""
        done = run[:1]
        for token in run[1:]:
            pair = spanning([done[-1], token], "PLAIN", None)
            if word := self.speller.english(key_of(pair.text)):
                done[-1:] = self._classify([pair], word._replace(loosely=True))
            else:
                done.append(token)
        return done

    def _classify(self, run: list[Token], word: EnglishWord | None = None) -> list[Token]:
        [token] = run
        text = token.text
        word = word or self.speller.english(token.value) or EnglishWord()
        as_a_name = (text.istitle() and token.start > 0) or text.endswith("'s")
        if word.part == "p" or (word.also_a_name and as_a_name):
            return [token.retagged("NAME")]
        if not word.kind_of:
            doing = word.part == "v" or text.lower().endswith("ing")
            return [token.retagged("ACTION" if doing else "PLAIN")]
        sense = Sense(NOUN, word.kind_of, narrower=not word.loosely)
        return [replace(token, tag="KIND" if word.loosely else NOUN, value=sense)]

    def _adjectives(self, run: list[Token]) -> list[Token]:
        """An `old and rusty car` is one description, as a `red and white bus` is."""
        both = all(x.tag == "COMMA" or x.value.value == "and" for x in run[1::2])
        if both and all(map(self.speller.is_adjective, run[::2])):
            return [spanning(run, "PLAIN", None)]
        return run

    def _absent(self, run: list[Token]) -> list[Token]:
        [word] = (token for token in run if token.tag == "ABSENT")
        return self.notes.leave_out([word], word.value.value)

    def _name(self, run: list[Token]) -> list[Token]:
        name = text_of(run).removesuffix("'s")
        self.notes.read_as(name, "a name, and looked for it in keywords and folders")
        self.notes.add("People are not known by their faces, nor places by their coordinates.")
        return [spanning(run, "FACT", Or((Field("keyword", name), Field("folder", name))))]

    def _camera(self, run: list[Token]) -> list[Token]:
        maker = text_of(run).removesuffix("'s")
        self.notes.read_as(maker, "the make of the camera")
        return [spanning(run, "FACT", Field("camera", maker))]

    def _skip_verb(self, run: list[Token]) -> list[Token]:
        if any(token.tag == "ACTION" for token in run):
            self.describer.set_aside(spanning(run, "ACTION", None))
        else:
            self.notes.leave_out(run)
        return [spanning(run, "PREPOSITION", Sense("PREPOSITION", "and"))]

    def _phrase(self, run: list[Token]) -> list[Token]:
        """A phrase takes in the noun beside it: `birthday cake` says more than `birthday`."""
        text = " ".join(" ".join(map(self.speller.in_english, run)).lower().split()).replace(
            " ,", ","
        )
        if all(len(set(word)) == 1 for word in text.split()):  # WordNet has `x` and `aaa`
            raise self.speller.refusal(spanning(run, "UNKNOWN", text))
        nouns = [
            token.retagged(NOUN)
            for token in run
            if token.tag in (NOUN, "KIND")
            # `rain` goes by meaning too, so `heavy rain` would have to pass the same test twice.
            and not is_only_meaning(self.concepts.compile(token.value.name))
        ]
        phrase = spanning(run, "PHRASE", Phrase(text))
        if all(token.tag != "KIND" for token in run):  # not every vehicle will do for a helicopter
            self.describer.doubt(phrase)
        return [phrase, *nouns]


def _refuse(run: list[Token]) -> list[Token]:
    """Leaving it out would leave nothing there."""
    raise run[-1].error(f"“{run[-1].text}” {run[-1].value.value}.")


def _phrasal(run: list[Token]) -> list[Token]:
    """`taking off`, `lying down`"""
    return [spanning(run, run[0].tag, None)]

"""Gives each word its role, from the lexicon and from the words around it."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from ontology.entries import NOUN, fold
from ontology.language.guessing import Guesser
from ontology.language.scanner import pieces, unquote
from ontology.language.tokens import Token, begins, spanning
from ontology.lexicon import Lexicon, Sense
from ontology.tree import Field, Phrase

# Where a word has several roles, it takes the first of these whose pattern fits what follows it.
_NUMERIC = "NUMBER | SHARE | ISO | DECADE | MONTH | SEASON | LAST | DAY"
_OBJECT = "NOUN | REGION | LOOK | LARGEST | NUMBER | BOUND | COUNT | AMOUNT | OPEN | IT | UNKNOWN | PHRASE | IGNORED"
CONTEXTS = {
    "BETWEEN": _NUMERIC,
    "BOUND": "NUMBER | SHARE",
    "TO": _NUMERIC,
    "WHEN": _NUMERIC,
    "MEASURE": "NUMBER | SHARE | BOUND | BETWEEN | WHEN",
    "RELATION": _OBJECT,
    "PREPOSITION": _OBJECT,
    "LOOK": "(CONJUNCTION? NOT? LOOK)* (NOUN | REGION) | CONJUNCTION NOT? LOOK",
}
LOOKAHEAD = 12


class Tagger:
    def __init__(self, lexicon: Lexicon, lang: str, notes: list[str]) -> None:
        self.lexicon, self.lang, self.notes = lexicon, lang, notes
        self.guesser = Guesser(lexicon, lang, notes)

    def tag(self, tokens: list[Token]) -> list[Token]:
        """Words become tokens whose value is their `Sense`. Filler is dropped."""
        tokens = [piece for token in tokens for piece in self._open_literal(token)]
        found = self._look_up(self.guesser.mend(tokens, self._look_up(tokens)))
        tagged: list[Token] = []  # from the end, since a role depends on what follows
        for i, token in reversed(list(enumerate(found))):
            if token.tag == "SENSES":
                earlier = [t for t in found[max(i - 4, 0) : i] if _roles(t) != {"FILLER"}]
                sense = _choose(token.value, earlier[-1:], tagged[: -LOOKAHEAD - 1 : -1])
                token = replace(token, tag=sense.role, value=sense)
            if token.tag != "FILLER":
                tagged.append(token)
        tagged.reverse()
        for token in tagged:
            if isinstance(token.value, Sense) and token.value.widened:
                self.notes.append(
                    f"Read “{token.text}” as “{token.value.name}”, the nearest that can be searched for."
                )
        return tagged

    def _look_up(self, tokens: list[Token]) -> list[Token]:
        """Each longest label becomes one SENSES token; other words become UNKNOWN."""
        found = []
        at = 0
        while at < len(tokens):
            run = takewhile(lambda t: t.tag == "WORD", tokens[at : at + LOOKAHEAD])
            length, senses = self.lexicon.longest([token.value for token in run], self.lang)
            if length:
                found.append(spanning(tokens[at : at + length], "SENSES", senses))
            else:
                found.append(
                    tokens[at].retagged("UNKNOWN") if tokens[at].tag == "WORD" else tokens[at]
                )
            at += length or 1
        return found

    def _open_literal(self, token: Token) -> list[Token]:
        if token.tag == "QUOTE":
            return self._quotation(token)
        return self._field(token) if token.tag == "FIELD" else [token]

    def _quotation(self, token: Token) -> list[Token]:
        """Quotes around words that are all known only group them. Others make a phrase."""
        text = " ".join(unquote(token.text).split())
        inner = list(pieces(token.text[1:-1].replace('"', " "), token.start + 1))
        if not inner:
            raise token.error("There is nothing between these quotation marks.")
        found = self._look_up(inner)
        if unknown := [word for word in found if word.tag in ("UNKNOWN", "FIELD")]:
            if len(unknown) == len(found) and not any(
                map(self.guesser.english, (w.value for w in unknown))
            ):
                raise self.guesser.refusal(unknown[0])
            return [replace(token, tag="PHRASE", value=Phrase(text))]
        return [Token("OPEN", "", '"', token.start), *inner, Token("CLOSE", "", '"', token.end - 1)]

    def _field(self, token: Token) -> list[Token]:
        name, _, rest = token.text.partition(":")
        senses = self.lexicon.senses(fold(name) + ":", self.lang)
        if not senses:  # `rating:4`, `taken:2019` and `size:large` read as they do without a colon
            if not self.lexicon.senses(fold(name), self.lang):
                raise self.guesser.unknown_field(token, name)
            inner = pieces(f"{name} {rest}", token.start)
            return [piece for part in inner for piece in self._open_literal(part)]
        field, text = senses[0].value, unquote(rest.strip())
        if not text.strip():
            raise token.error(f"“{name}:” needs a value after it.")
        if senses[0].role == "EXAMPLE":
            return [replace(token, tag="EXAMPLE", value=(field, text))]
        if field == "about":
            return [replace(token, tag="PHRASE", value=Phrase(text))]
        return [replace(token, tag="FACT", value=Field(field, text))]  # type: ignore[arg-type]


def _roles(token: Token) -> set[str]:
    return {sense.role for sense in token.value} if token.tag == "SENSES" else {token.tag}


def _choose(senses: list[Sense], previous: list[Token], following: list[Token]) -> Sense:
    if len(senses) == 1:
        return senses[0]
    by_role = {sense.role: sense for sense in senses}
    before = _roles(previous[0]) if previous else set()
    if "TO" in by_role and not begins(
        [Token(role, None, "", 0) for role in before], _NUMERIC + "| PERCENT"
    ):
        del by_role["TO"]
    for role, pattern in CONTEXTS.items():
        if role in by_role and begins(following, pattern):
            return by_role[role]
    if "LOOK" in by_role and _describes(previous):
        return by_role["LOOK"]
    return min(
        by_role.values(),
        key=lambda sense: (sense.role in CONTEXTS, sense.role not in (NOUN, "PREPOSITION")),
    )


def _describes(previous: list[Token]) -> bool:
    """Whether `orange` is a colour here: as in `bright orange`, or `the bus is orange`."""
    senses = previous[0].value if previous and previous[0].tag == "SENSES" else []
    return any(s.role == "REGION" or (s.role == "LOOK" and s.value) for s in senses)

"""What to do with a word that the lexicon lacks. Every guess leaves a note."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from functools import cached_property

from ontology import english
from ontology.english import EnglishWord
from ontology.entries import ENGLISH, NOUN, key_of
from ontology.errors import QueryError
from ontology.language.tokens import Token, begins, rewrite, spanning
from ontology.lexicon import Lexicon, Sense
from ontology.tree import Field, Or, Phrase

MAX_CORRECTIONS = 20
EMOJI_FILLER = {"face", "with", "symbol", "sign", "and", "of", "black", "white"}


class Guesser:
    def __init__(self, lexicon: Lexicon, lang: str, notes: list[str]) -> None:
        self.lexicon, self.lang, self.notes = lexicon, lang, notes

    def english(self, key: str) -> EnglishWord | None:
        stems = self.lexicon.stems(key, ENGLISH)
        return next(filter(None, map(english.look_up, stems)), None)

    def mend(self, tokens: list[Token], looked_up: list[Token]) -> list[Token]:
        """The tokens, with each word that is neither known nor English put right or refused."""
        strange = [t for t in looked_up if t.tag == "UNKNOWN" and not self.english(t.value)]
        if len(strange) > MAX_CORRECTIONS:
            raise self.refusal(strange[0])
        mended = {token.start: self._mend(token) for token in strange}
        return [new for token in tokens for new in mended.get(token.start, [token])]

    def _mend(self, token: Token) -> list[Token]:
        for lang in self.lexicon.endings:
            if senses := self.lexicon.longest([token.value], lang)[1]:
                if senses[0].role == NOUN:
                    self.notes.append(f"Read “{token.text}” as “{senses[0].name}”.")
                return [replace(token, tag="SENSES", value=senses)]
        meant = self._emoji(token.text) if len(token.text) == 1 else self._spelling(token.value)
        if meant is None:
            raise self.refusal(token)
        self.notes.append(f"Read “{token.text}” as “{meant}”.")
        return [Token("WORD", meant, meant, token.start)]

    def _emoji(self, symbol: str) -> str | None:
        if unicodedata.category(symbol) != "So":
            return None
        name = key_of(unicodedata.name(symbol, ""))
        words = [word for word in name.split() if word not in EMOJI_FILLER]
        known = (
            key
            for key in (name, " ".join(words), *reversed(words))
            if any(sense.role == NOUN for sense in self.lexicon.longest([key], ENGLISH)[1])
        )
        return next(known, None) or next(filter(self.english, reversed(words)), None)

    def _spelling(self, word: str) -> str | None:
        """The nearest label, or failing that common word, within a slip or two of the finger."""
        slips = 0 if len(word) < 3 or not word.isalpha() else 1 if len(word) < 7 else 2
        stems = self.lexicon.stems(word, self.lang)
        labels = self._nearest(stems, self._labels, slips)
        if labels and labels[0][0] <= 1:
            return labels[0][1]
        # `weding` is a wedding, but `elefant` is no adjective.
        common = self._nearest([word], english.common_words(), min(slips, 1)) if word[4:] else []
        nouns = [(cost, key) for cost, key in common if (x := self.english(key)) and x.part != "a"]
        nearest = nouns or labels or common
        return nearest[0][1] if nearest else None

    @cached_property
    def _labels(self) -> list[str]:
        return [key for key, _ in self.lexicon.labels(self.lang) if key[-1].isalpha()]

    def _nearest(self, words: list[str], choices: list[str], slips: int) -> list[tuple[int, str]]:
        from rapidfuzz import distance, process

        def rank(word: str, choice: str) -> tuple[bool, ...]:
            # People rarely miss the first letter, and mostly mean a word that has been curated.
            curated = any(
                s.name in self.lexicon.everyday for s in self.lexicon.senses(choice, self.lang)
            )
            return (
                not curated,
                choice[0] != word[0],
                sorted(choice) != sorted(word),
                len(choice) < len(word),
            )

        found = sorted(
            (cost, word != words[0], rank(word, choice), choice)
            for word in words
            for choice, cost, _ in process.extract(
                word, choices, scorer=distance.OSA.distance, score_cutoff=slips, limit=30
            )
        )
        return [(int(cost), choice) for cost, _, _, choice in found]

    def refusal(self, token: Token) -> QueryError:
        near = self._nearest([token.value], self._labels, len(token.value) + 3)
        nouns = (key for _, key in near if self.lexicon.senses(key, self.lang)[0].role == NOUN)
        return token.error(
            f"“{token.text[:40]}” is not a word that can be searched for. Check its spelling, "
            "or put keyword:, folder:, name: or text: before it.",
            *list(dict.fromkeys(nouns))[:3],
            *([f"keyword:{token.text}"] if token.text.isalnum() else []),
        )

    def unknown_field(self, token: Token, name: str) -> QueryError:
        fields = [key for key, _ in self.lexicon.labels(self.lang) if key.endswith(":")]
        near = self._nearest([f"{name.lower()}:"], fields, len(name) + 9)
        return token.error(
            f"There is no field called “{name[:40]}:”.", *(key for _, key in near[:3])
        )

    def place_unknown(self, tokens: list[Token]) -> list[Token]:
        """Turn the English words that remain into concepts, phrases, or nothing."""
        tokens = rewrite(tokens, "(NOUN | UNKNOWN | VERB){2,}", self._compounds)
        tokens = rewrite(
            tokens, "UNKNOWN", lambda run: self._classify(run[0], self.english(run[0].value))
        )
        thing = "(QUANTITY | LOOK | IGNORED)* (NOUN | KIND)"
        tokens = rewrite(tokens, f"(NOUN | KIND) « (VERB | ACTION)+ » {thing}", self._skip_verb)
        tokens = rewrite(
            tokens, "(NOUN | KIND | LOOK) « VERB+ » (PREPOSITION | RELATION | PLACE)", self._skip
        )
        if not begins(tokens, "IGNORED+ $"):
            tokens = rewrite(tokens, "IGNORED", self._skip)
        loose = "(UNKNOWN | COMPOUND | ACTION | VERB | IGNORED)+"
        tokens = rewrite(tokens, f"{loose} (NOUN | KIND)? | (NOUN | KIND) {loose}", self._phrase)
        return rewrite(tokens, "KIND", self._phrase)

    def _compounds(self, run: list[Token]) -> list[Token]:
        """WordNet knows many pairs, such as `police car` and `tennis player`, as one word."""
        if all(token.tag == NOUN for token in run):
            return run
        done: list[Token] = []
        for token in run:
            pair = [*done[-1:], token]
            word = self.english(key_of(" ".join(t.text for t in pair))) if done else None
            if word and word.part in "np":
                done[-1:] = self._classify(spanning(pair, "UNKNOWN", None), word, "COMPOUND")
            else:
                done.append(token)
        return [new for t in done for new in (self._phrase([t]) if t.tag == "COMPOUND" else [t])]

    def _classify(
        self, token: Token, word: EnglishWord | None, tag: str = "UNKNOWN"
    ) -> list[Token]:
        text = token.text
        if word and word.kind_of:
            sense = Sense(NOUN, word.kind_of)
            if not word.loosely:
                self.notes.append(
                    f"Read “{text}” as “{sense.name}”, the nearest that can be searched for."
                )
            return [replace(token, tag="KIND" if word.loosely else NOUN, value=sense)]
        if word and word.part == "p":
            self.notes.append(f"“{text}” is a name, so it is looked for in keywords and folders.")
            return [
                replace(
                    token, tag="FACT", value=Or((Field("keyword", text), Field("folder", text)))
                )
            ]
        return [token.retagged("ACTION" if word and word.part == "v" else tag)]

    def _skip(self, run: list[Token]) -> list[Token]:
        self.notes.append(f"Left out “{_text(run)}”, which cannot be seen reliably.")
        return []

    def _skip_verb(self, run: list[Token]) -> list[Token]:
        return [*self._skip(run), spanning(run, "PREPOSITION", Sense("PREPOSITION", "and"))]

    def _phrase(self, run: list[Token]) -> list[Token]:
        """A phrase takes in the noun beside it: `birthday cake` says more than `birthday`."""
        text = _text(run)
        self.notes.append(
            f"No detector knows “{text}”, so it is matched by meaning, which is rougher."
        )
        nouns = [token.retagged(NOUN) for token in run if token.tag in (NOUN, "KIND")]
        return [spanning(run, "PHRASE", Phrase(text.lower())), *nouns]


def _text(run: list[Token]) -> str:
    return " ".join(" ".join(token.text for token in run).split())

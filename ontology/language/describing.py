"""Lets words that cannot be seen reliably order the photos of a known thing, and veto none.

`giraffe eating leaves` asks for giraffes, and prefers those that are most like all three words.
Other stages say which words are in doubt. Here they are weighed a clause at a time, so that
`giraffe and leaves` and `giraffe without leaves` still ask for what they say.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from ontology.concepts import Concepts
from ontology.entries import ENGLISH, NOUN
from ontology.kinds import is_only_meaning
from ontology.language.details import details, is_often_missed, without_detail
from ontology.language.preferences import preference, without
from ontology.language.spelling import Speller
from ontology.language.tokens import Token, rewrite
from ontology.logic import conjuncts, join, walk
from ontology.tree import And, Block, Not, Query, Xor

ORDERS = "orders"  # the value of a topic that meaning can pick out from its broader concept
NEGATIONS = {"NO", "NOT", "WITHOUT"}
BREAKS = {"CONJUNCTION", "COMMA", "OPEN", "CLOSE", *NEGATIONS}
LINKS = {"PREPOSITION", "RELATION"}
# Meaning knows nothing of counts, places, dates or fields.
DESCRIPTIVE = {NOUN, "UNKNOWN", "VERB", "LOOK", "QUALIFIER", "SEASON"}
LITTLE_WORDS = re.compile(r"\b(?:of|an?|the)\b", re.IGNORECASE)


class Describer:
    def __init__(self, text: str, typed: list[Token], concepts: Concepts, speller: Speller) -> None:
        self.text, self.typed, self.concepts = text, typed, concepts
        self.speller, self.notes = speller, speller.notes
        self._phrases: list[Token] = []
        self._unseen: list[Token] = []

    def doubt(self, phrase: Token) -> None:
        """A phrase that is required, unless it turns out to describe a known thing."""
        self._phrases.append(phrase)

    def set_aside(self, word: Token) -> None:
        """A word that is left out, unless it turns out to describe a known thing."""
        self._unseen.append(word)

    def leave_out(self) -> None:
        """For a query in which nothing may be merely preferred."""
        for word in self._unseen:
            self.notes.leave_out([word])

    def describe(self, tree: Query, tokens: list[Token]) -> Query:
        """The tree that was built from the tokens, with its doubtful words only preferred."""
        widened = [word for word in self.typed if self.is_told_by_meaning(word)]
        minor = (x for x in tokens if x.tag == NOUN and is_often_missed(x.value, self.concepts))
        if not (self._phrases or self._unseen or widened or any(minor)):
            return tree
        descriptions = []
        for clause in self._clauses():
            if not (things := _things(clause, tree, tokens)):
                continue
            phrases = [x for x in _among(self._phrases, clause) if _describes(x, things, clause)]
            tree, phrases = _loosened(tree, phrases)
            tree, missed = self._without_details(tree, things, tokens)
            vague = [x for x in clause if _covers(phrases, x) and not _among(things, [x])]
            vague += [x for x in clause if _covers(self._unseen, x)]
            vague += [x for x in widened if _among(things, [x])]
            vague += [x for x in clause if _covers(missed, x)]
            if vague:
                words = _telling(clause, tokens, phrases)
                descriptions.append(self._in_english(words, sought=missed))
                self._note(vague, clause, self._in_english(words))
                self._unseen = [x for x in self._unseen if not _among([x], clause)]
        self.leave_out()
        if not descriptions:
            return tree
        preferred = preference(", ".join(dict.fromkeys(descriptions)), self.concepts)
        described: Query = join(And, [tree, None if preferred in conjuncts(tree) else preferred])
        return described

    def is_told_by_meaning(self, word: Token) -> bool:
        """Whether it is a narrower word that meaning can pick out, as it can a `child`."""
        topic = word.tag == NOUN and word.value.narrower and self.speller.topic(word.text)
        return bool(topic and topic.value == ORDERS)

    def _without_details(
        self, tree: Query, things: list[Token], tokens: list[Token]
    ) -> tuple[Query, list[Token]]:
        """The tree without the details that it can spare, and which they are."""
        missed = []
        for noun in details(things, tokens, self.concepts):
            rest = without_detail(tree, noun.value)
            if rest and noun.value not in walk(rest):
                tree = rest
                missed.append(noun)
                links = (x for x in tokens if x.tag in LINKS and x.start < noun.start)
                self.notes.withdraw([*links][-1:])
        return tree, missed

    def _clauses(self) -> Iterator[list[Token]]:
        """The runs of words between connectives, but for those that follow a negation."""
        clause: list[Token] = []
        negated = False
        for token, following in zip_longest(self.typed, self.typed[1:]):
            colours = clause and following and clause[-1].tag == following.tag == "LOOK"
            blends = token.tag not in NEGATIONS and (colours or _covers(self._phrases, token))
            if token.tag not in BREAKS or blends:
                clause.append(token)
                continue
            if clause and not negated:
                yield clause
            clause, negated = [], token.tag in NEGATIONS
        if clause and not negated:
            yield clause

    def _note(self, vague: list[Token], clause: list[Token], description: str) -> None:
        self.notes.withdraw([*vague, *(word for word in clause if word.tag == "VERB")])
        runs = (list(run) for is_vague, run in groupby(clause, vague.__contains__) if is_vague)
        self.notes.only_orders(map(self._in_english, runs), description)

    def _in_english(self, words: list[Token], sought: Sequence[Token] = ()) -> str:
        """As near as may be to how they were typed, with those that are `sought` marked."""
        if self.speller.lang != ENGLISH:
            words = rewrite(words, ("NOUN UNKNOWN", self._adjective_first), ("NOUN LOOK", _swap))
        said = [self.speller.in_english(words[0])]
        for before, word in pairwise(words):
            if self.speller.lang == ENGLISH and (before, word) in pairwise(self.typed):
                said += LITTLE_WORDS.findall(self.text, before.end, word.start)
            english = self.speller.in_english(word)
            said.append(f"*{english}*" if _covers(sought, word) else english)
        return " ".join(" ".join(said).lower().split()).replace(" ,", ",")

    def _adjective_first(self, run: list[Token]) -> list[Token]:
        return run[::-1] if self.speller.is_adjective(run[-1]) else run


def _swap(run: list[Token]) -> list[Token]:
    return run[::-1]


def _among(tokens: list[Token], run: list[Token]) -> list[Token]:
    return [token for token in tokens if run[0].start <= token.start <= run[-1].start]


def _covers(spans: Sequence[Token], word: Token) -> bool:
    return any(span.start <= word.start and word.end <= span.end for span in spans)


def _things(clause: list[Token], tree: Query, tokens: list[Token]) -> list[Token]:
    """The clause's nouns that a detector helps to find. None, if it is part of a denial."""
    nouns = [token for token in _among(tokens, clause) if token.tag == NOUN]
    denials = (node for node in walk(tree) if isinstance(node, Not | Xor))
    denied = {node for denial in denials for node in walk(denial)}
    if any(noun.value in denied for noun in nouns):
        return []
    return [noun for noun in nouns if not is_only_meaning(noun.value)]


def _telling(clause: list[Token], tokens: list[Token], phrases: list[Token]) -> list[Token]:
    """The words that meaning can use, and the links between them."""
    facts = [token for token in tokens if token.tag == "FACT"]
    words: list[Token] = []
    for word, following in reversed(list(zip_longest(clause, clause[1:]))):
        joins = word.tag in LINKS | BREAKS and [following] == words[:1]
        tells = word.tag in DESCRIPTIVE and not _covers(facts, word)
        if joins or tells or _covers(phrases, word):
            words.insert(0, word)
    return words


def _describes(phrase: Token, things: list[Token], clause: list[Token]) -> bool:
    """In `fireworks at night` the phrase is what is asked for, and the known word only where."""
    links = (x.start for x in clause if x.tag in LINKS and x.start >= phrase.end)
    limit = next(links, clause[-1].end)
    return any(thing.start < limit for thing in things)


def _loosened(tree: Query, phrases: list[Token]) -> tuple[Query, list[Token]]:
    """The tree without those of the phrases that it can spare, and which they are."""

    def is_one(node: object) -> bool:
        bare = node.noun if isinstance(node, Block) and not node.test else None
        return any(bare is phrase.value for phrase in phrases)

    rest = without(tree, is_one) or tree
    return rest, [x for x in phrases if not any(node is x.value for node in walk(rest))]

"""The labels and the common words that are nearest in spelling to a word."""

from __future__ import annotations

import re
from functools import lru_cache

from ontology import english
from ontology.entries import ENGLISH
from ontology.lexicon import Lexicon

LONG = 7  # a word of this many letters is recognisable after two slips


@lru_cache(maxsize=256)  # completion reads the same words many times over
def correction(word: str, lexicon: Lexicon, lang: str) -> str | None:
    """The nearest label, or else common word, within a slip or two of the finger."""
    word = re.sub(r"(.)\1{2,}", r"\1\1", word) if len(set(word)) > 2 else word  # dooooog
    if len(word) < 3 or not word.isalpha():
        return None
    # Only English has a word list, so elsewhere a word that is not a label may well be real.
    in_english = lang == ENGLISH
    slips = 2 if in_english and len(word) >= LONG else 1
    choices = [key for key in lexicon.keys(lang) if key[-1].isalpha()]
    labels = nearest(lexicon.stems(word, lang), choices, slips, lexicon, lang)
    if not in_english and len(word) < LONG - 1:
        labels = [(cost, key) for cost, key in labels if sorted(key) == sorted(word)]
    if len(word) <= 3:  # too little to go on, unless it begins as it was meant to
        labels = [(cost, key) for cost, key in labels if key[0] in word[:2]]
    if labels and labels[0][0] <= 1:
        return labels[0][1]
    # `weding` is a wedding, but `elefant` is no adjective.
    common_words = english.common_words() if in_english and len(word) > 4 else []
    common = nearest([word], common_words, 1, lexicon, lang)
    nouns = [(cost, key) for cost, key in common if (x := english.look_up(key)) and x.part != "a"]
    best = nouns or labels or common
    return best[0][1] if best else None


def nearest(
    forms: list[str], choices: list[str], slips: int, lexicon: Lexicon, lang: str
) -> list[tuple[int, str]]:
    """The choices within so many slips of any form of a word, likeliest first, with their slips."""
    from rapidfuzz import distance, process

    def oddness(form: str, choice: str) -> tuple[bool, ...]:
        """People mean everyday words, and double, swap or miss letters after the first."""
        names = {sense.name for sense in lexicon.senses(choice, lang)}
        return (
            form != forms[0],
            lexicon.everyday.isdisjoint(names),
            choice[0] != form[0],
            set(choice) != set(form),
            len(choice) < len(form),
        )

    found = sorted(
        (cost, oddness(form, choice), choice)
        for form in forms
        for choice, cost, _ in process.extract(
            form, choices, scorer=distance.OSA.distance, score_cutoff=slips, limit=30
        )
    )
    return [(int(cost), choice) for cost, _, choice in found]

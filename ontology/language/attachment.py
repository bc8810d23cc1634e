"""Decides what each `and`, `or`, `not` and comma belongs to, so that the grammar need not guess.

                  joins or negates      as in
BLEND, NON        looks and places      red or blue bus; person not in the centre
CHAIN, NEVER      a subject's links     person above horse and touching it
JOIN, NO          requirements          bus and no car
"""

from __future__ import annotations

from dataclasses import replace

from ontology.kinds import is_thing
from ontology.language.notes import Notes
from ontology.language.tokens import END, LINK, Token, drop, retag, rewrite, spanning, text_of
from ontology.lexicon import Sense
from ontology.logic import TONES, join
from ontology.tree import And, Block

AND = Sense("CONJUNCTION", "and", "and")
TEST = "(LOOK | PLACE | SIZE)"
HEAD = "(NOUN | PHRASE | REGION)"
ENDING = f"({HEAD} | {TEST} | CLOSE | IT | FACT)"
# What follows is the beginning of a new block, not more about the last one.
NEW_BLOCK = f"(NOT* LOOK (CONJUNCTION? NOT* LOOK){{0,8}} | NOT* SIZE | PLACE LOOK*)? {HEAD}"
WHERE = f"(PLACE | SIZE (?!{HEAD}))"
ITEM = f"LOOK* {HEAD}"
LIST = f"{ITEM} ((CONJUNCTION | COMMA) {ITEM} (?!{LINK} | COMMA SIZE))+"


def attach(tokens: list[Token], notes: Notes) -> list[Token]:
    def neither(run: list[Token]) -> list[Token]:
        if any(token.tag == "CONJUNCTION" and token.value.value == "or" for token in run):
            notes.read_as(text_of(run), "none of them")
            return _bracket_list(run)
        return run

    def dangling(run: list[Token]) -> list[Token]:
        return notes.leave_out(run, "has nothing after it")

    return rewrite(
        tokens,
        # Words that add nothing where they stand.
        (f"« COMMA+ » {END}", drop),
        ("(^ | OPEN | CONJUNCTION) « COMMA »", drop),
        (f"« {LINK} » PLACE (?!LOOK* {HEAD})", _before_a_place),
        (f"« PREPOSITION+ » (NOT? OPEN* NOT? {WHERE} | {LINK} | FACT | WITHOUT)", drop),
        (f"« NO » PREPOSITION? (PLACE (?!{HEAD}) | RELATION | PREPOSITION | FACT)", retag("NOT")),
        ("PREPOSITION (NO | NOT)", lambda run: [run[1].retagged("WITHOUT")]),
        ("PREPOSITION IT", drop),  # with a dog in it
        (f"{ENDING} « PREPOSITION+ » {END}", dangling),  # with a hat on
        (f"{ENDING} « RELATION » {LINK}", dangling),  # bent over next to a table
        (
            "(NOUN | PHRASE) « PREPOSITION » LOOK+"
            f"(?!LOOK | {NEW_BLOCK} | CONJUNCTION LOOK+ {HEAD})",
            _wearing,
        ),
        # Lists of nouns that all belong to the word before them.
        (f"{LINK} {LIST}", _bracket_object),
        (f"WITHOUT {LIST}", neither),
        ("WITHOUT", retag("NO")),
        # `dark blue` is one look, and `red on the left and blue on the right` is two regions.
        ("LOOK{2,}", _tones),
        ("(?<!NOUN) LOOK (COMMA LOOK)+ CONJUNCTION (?=LOOK)", _spell_out_commas),
        ("PLACE « CONJUNCTION | COMMA » LOOK+ PLACE", _join),
        (f"RELATION LOOK+ « CONJUNCTION | COMMA » LOOK+ {LINK}", _join),
        # After a comma, a property on its own is the subject's.
        (f"{ENDING} « COMMA » (?!{NEW_BLOCK}) NOT* {TEST}", _comma_link),
        (
            "(^ | OPEN | CONJUNCTION | QUANTITY | NO | PREPOSITION | RELATION) LOOK+ « ALSO » LOOK",
            drop,
        ),
        (
            f"({HEAD} | PLACE | CLOSE | ALSO) (NOT* LOOK)+ « CONJUNCTION » {NEW_BLOCK}",
            retag("JOIN"),
        ),
        (f"(^ | OPEN | CONJUNCTION | QUANTITY | NO | {LINK}) LOOK+ « COMMA » LOOK+ {HEAD}", drop),
        ("LOOK « CONJUNCTION » NOT* LOOK", retag("BLEND")),
        (f"PLACE « CONJUNCTION » (?!{NEW_BLOCK}) NOT* PLACE", retag("BLEND")),
        (f"(LOOK | SIZE) « CONJUNCTION » (?!{NEW_BLOCK}) NOT* (LOOK | SIZE)", retag("BLEND")),
        (f"{TEST} « CONJUNCTION » (?!{NEW_BLOCK}) NOT* {TEST}", retag("CHAIN")),
        (f"{ENDING} « CONJUNCTION » (?!{NEW_BLOCK}) NOT* (PLACE | SIZE | {LINK})", retag("CHAIN")),
        (f"{ENDING} « COMMA » NOT* {LINK}", _comma_link),
        (f"({HEAD} | {TEST} | CLOSE | IT) NOT? « FACT (CONJUNCTION NOT? FACT)+ »", _chain_facts),
        (f"(BLEND | CHAIN | ALSO | QUANTITY | {LINK}) « NOT+ » {TEST}", retag("NON")),
        (f"({HEAD} | {TEST} | CLOSE) « NOT+ » (?!{NEW_BLOCK}) {TEST}", retag("NON")),
        ("(^ | OPEN | CONJUNCTION | COMMA | JOIN) NOT? LOOK+ « NOT+ » LOOK", retag("NON")),
        ("« NOT » LOOK (BLEND | NON)", retag("NON")),
        (f"({ENDING} | CHAIN | ALSO) « NOT+ » ({LINK} | FACT)", retag("NEVER")),
        ("NOT", retag("NO")),
        ("CONJUNCTION | COMMA", _join),
        # Requirements side by side are all required.
        (f"NO LOOK* NOUN (?=LOOK* {HEAD})", _end_of_negation),
        (f"{ENDING} « NO | QUANTITY »", _join_before),
        ("(^ | OPEN | JOIN) « (SIZE LOOK* NOUN){2,} »", _shares_in_turn),
        (f"(FACT | IT) « {HEAD} | OPEN | (?= NON* {TEST}+ {HEAD}) (NON | {TEST}) »", _join_before),
        (
            f"(FACT | IT) « NON | {TEST} »",
            lambda run: [replace(run[0], tag="ALSO", value=AND), *run],
        ),
    )


def _before_a_place(run: list[Token]) -> list[Token]:
    """`near the top` is in it, and `off centre` is not."""
    name = run[0].value.name
    if name in ("outside of", "far from"):
        return [run[0].retagged("NOT")]
    return [] if name == "close to" else run


def _tones(run: list[Token]) -> list[Token]:
    looks = run[:1]
    for token in run[1:]:
        if looks[-1].value in TONES:
            looks[-1] = spanning(
                [looks[-1], token], "LOOK", join(And, [looks[-1].value, token.value])
            )
        else:
            looks.append(token)
    return looks


def _join(run: list[Token]) -> list[Token]:
    return [replace(run[0], tag="JOIN", value=AND if run[0].tag == "COMMA" else run[0].value)]


def _comma_link(run: list[Token]) -> list[Token]:
    return [replace(run[0], tag="ALSO", value=AND)]


def _join_before(run: list[Token]) -> list[Token]:
    return [replace(run[0], tag="JOIN", value=AND), *run]


def _shares_in_turn(run: list[Token]) -> list[Token]:
    """`half sky half water`"""
    return rewrite(run, ("NOUN « SIZE »", _join_before))


def _end_of_negation(run: list[Token]) -> list[Token]:
    """`no people beach` and `-sky dog` ask for their second noun, and `no city bus` does not."""
    if run[0].text == "-" or is_thing(Block(run[-1].value)):
        return [*run, replace(run[-1], tag="JOIN", value=AND)]
    return run


def _chain_facts(run: list[Token]) -> list[Token]:
    return [token.retagged("CHAIN") if token.tag == "CONJUNCTION" else token for token in run]


def _wearing(run: list[Token]) -> list[Token]:
    """A `woman in red` is red herself, but a `street with red` only has some."""
    return [] if run[0].value.name in ("in", "wearing") else run


def _bracket_object(run: list[Token]) -> list[Token]:
    """As in `surrounded by trees and grass`, and `on grass or sand`."""
    word = run[0].value
    nouns = [Block(token.value) for token in run if token.tag in ("NOUN", "PHRASE")]
    choice = all(token.value.value == "or" for token in run if token.tag == "CONJUNCTION")
    settings = run[0].tag == "PREPOSITION" and choice and not any(map(is_thing, nouns))
    return _bracket_list(run) if settings or word.name in ("surrounded by", "among") else run


def _bracket_list(run: list[Token]) -> list[Token]:
    return [run[0], run[1].retagged("OPEN"), *_spell_out_commas(run[1:]), run[-1].retagged("CLOSE")]


def _spell_out_commas(run: list[Token]) -> list[Token]:
    """In `a, b or c`, the commas say `or` too."""
    words = [token.value for token in run if token.tag == "CONJUNCTION"] or [AND]
    return [replace(x, tag="CONJUNCTION", value=words[-1]) if x.tag == "COMMA" else x for x in run]

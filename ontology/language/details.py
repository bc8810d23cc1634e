"""Finds the known words that are too often missed to require, such as the plate under a pizza.

The classifier names a photo's main subject, and so seldom what lies beside another.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ontology.concepts import Concepts
from ontology.kinds import ANIMAL, CLOTHING, GARMENT, PERSON, is_found_if_prominent, is_only_a_scene
from ontology.language.preferences import without
from ontology.language.tokens import Token
from ontology.logic import conjuncts, join, walk
from ontology.tree import And, Block, Concept, Count, Or, Place, Related

FOOD = "food"
# Kinds that the classifier names whatever is beside them.
STRIKING = {
    *(ANIMAL, PERSON, FOOD, "vehicle", "musical instrument"),
    *("building", "castle", "monument", "place of worship", "geological formation"),
}


def details(things: list[Token], tokens: list[Token], concepts: Concepts) -> Iterator[Token]:
    """Those of a clause's things that an everyday preposition adds to the first.

    A relation, as in `pizza above plate`, is the exact language, and asks for what it says.
    """
    subject, *others = things
    for noun in others:
        once = sum(token.value == noun.value for token in tokens) == 1
        before = reversed(tokens[: tokens.index(noun)])
        link = next(token for token in before if token.tag not in ("LOOK", "BLEND"))
        everyday = link.tag == "PREPOSITION" or (link.tag == "RELATION" and link.value.narrower)
        if once and everyday and _is_outshone(noun.value, subject.value, concepts):
            yield noun


def is_often_missed(concept: Concept, concepts: Concepts) -> bool:
    # The note on a scene says that its detector knows only some of the kind.
    partly_known = concepts.entries[concept.name].scope_note and is_only_a_scene(concept)
    return bool(partly_known) or is_found_if_prominent(concept)


def without_detail(node: Any, detail: Concept) -> Any:
    """The tree, less the detail and any relation to it, wherever it can spare them."""

    def is_it(part: Any) -> bool:
        other = part.other if isinstance(part, Related) else part
        if not (isinstance(other, Block) and other.noun == detail):
            return False
        return not any(isinstance(x, Place) for x in walk(other))  # which meaning knows nothing of

    match node:
        case And(parts) | Or(parts):
            rest = join(type(node), (without_detail(part, detail) for part in parts))
            return without(rest, is_it)
        case Count(block, low) if low > 0:
            return replace(node, block=without_detail(block, detail))
        case Block(noun, test) if noun:
            return Block(noun, join(And, (x for x in conjuncts(test) if not is_it(x))))
    return node


def _is_outshone(detail: Concept, subject: Concept, concepts: Concepts) -> bool:
    if not is_often_missed(detail, concepts):
        return False
    kinds = {detail.name, *concepts.ancestors(detail.name)}
    if concepts.is_a(subject.name, PERSON):
        # The classifier has no class for people, so it does name their suits and guitars.
        return CLOTHING in kinds and GARMENT not in kinds
    topping = FOOD in kinds and concepts.is_a(subject.name, FOOD)
    return topping or not kinds & STRIKING

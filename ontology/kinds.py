"""What sort of thing a block is of, which decides what `on`, `in` and `a lot of` mean beside it."""

from __future__ import annotations

from typing import Any

from ontology.logic import children
from ontology.tree import And, Block, Concept, Count, Noun, Or, Phrase

# The few concepts that the language itself has rules for.
PERSON, ANIMAL, FACE, CLOTHING, GARMENT = "person", "animal", "face", "clothing", "garment"
COUNTED = {"object", "face"}
SCENES = {"scene", "setting"}
SCENERY = {"stuff", "group", *SCENES}  # what one is in, or on, without touching it


def is_thing(query: Any) -> bool:
    """Whether it has edges, as against stuff, a scene or a phrase. A bare region has."""
    if isinstance(query, And | Or):
        return all(map(is_thing, query.parts))
    kinds = _evidence(query)
    return bool(kinds & COUNTED) or (bool(kinds) and not kinds & SCENERY)


def is_countable(query: Any) -> bool:
    return bool(_evidence(query) & COUNTED)


def is_scene(query: Any) -> bool:
    """Whether it is seen only in the photo as a whole."""
    kinds = _evidence(query)
    return (
        isinstance(query, Block)
        and not kinds & {"stuff", *COUNTED}
        and (not kinds or bool(kinds & SCENES))
    )


def is_found_if_prominent(noun: Noun | None) -> bool:
    """Whether only the classifier knows it, which names the main subject of a photo."""
    if not isinstance(noun, Concept) or noun.definitions:
        return False
    return _kinds(noun.detectors + noun.narrower) == {"imagenet"}


def is_only_a_scene(concept: Concept) -> bool:
    return not concept.definitions and _kinds(concept.detectors + concept.narrower) == {"scene"}


def goes_by_meaning(node: Any) -> bool:
    """Whether a phrase is any part of it, however deep in definitions."""
    parts = node.definitions if isinstance(node, Concept) else children(node)
    return isinstance(node, Phrase) or any(map(goes_by_meaning, parts))


def is_only_meaning(concept: Concept) -> bool:
    """Whether a phrase is all that grounds it."""
    phrases = (isinstance(x, Block) and isinstance(x.noun, Phrase) for x in concept.definitions)
    return not (concept.detectors or concept.narrower) and all(phrases)


def _kinds(labels: tuple[str, ...]) -> set[str]:
    return {label.partition(":")[0] for label in labels}


def _evidence(query: Any) -> set[str]:
    """The kinds of label that locate the subject: its own if it has any, or else the rest."""
    match query:
        case Block(None):
            return {"segment"}
        case Block(Concept(detectors=own, narrower=narrower, definitions=definitions)):
            kinds = _kinds(own or narrower)
            defined = set().union(*map(_evidence, definitions))
            return kinds or (defined & SCENERY) or defined  # a beach may be told by a surfboard
        case Count(low=low) if low > 0:
            return {"group"}
        case Or(parts):
            return set().union(*map(_evidence, parts))
        case And(parts):
            return _evidence(parts[0])
    return set()

"""What can be asked of a noun: some have regions, some can be counted, some are just there."""

from __future__ import annotations

from cbir.search.scoring.witnesses import TAUGHT, witnesses
from ontology import tree
from ontology.tree import And, Block, Concept, Noun, Or, Phrase, Query


def can_be_placed(noun: Noun) -> bool:
    """Whether the noun has regions of its own, as a dog has and a beach has not."""
    if isinstance(noun, Phrase):
        return False
    if witnesses(noun).located:
        return True
    return witnesses(noun).by_kind.keys() <= {TAUGHT} and any(
        subject_of(part) for definition in noun.definitions for part in alternatives(definition)
    )


def can_be_counted(noun: Noun | None) -> bool:
    if not isinstance(noun, Concept):
        return False
    subjects = (subject_of(part) for query in noun.definitions for part in alternatives(query))
    return witnesses(noun).countable or any(
        can_be_counted(subject.noun) for subject in subjects if subject
    )


def alternatives(query: Query) -> list[Query]:
    if isinstance(query, Or):
        return [leaf for part in query.parts for leaf in alternatives(part)]
    return [query]


def subject_of(query: Query) -> Block | None:
    """The block whose regions a definition is about: the people of a crowd."""
    match query:
        case Block(noun) if noun is None or can_be_placed(noun):
            return query
        case tree.Count(block, low) if low > 0:
            return subject_of(block)
        case tree.Amount(block):
            return subject_of(block)
        case And(parts):
            return subject_of(parts[0])
    return None

"""Notes for a query that asks more of a word than can be seen of it."""

from __future__ import annotations

from collections.abc import Iterator

from cbir.search.scoring.nouns import can_be_counted, can_be_placed
from cbir.search.scoring.witnesses import THOROUGH, witnesses
from indexer.vision.evidence import MOST_COUNTED
from ontology import tree
from ontology.kinds import is_found_if_prominent
from ontology.logic import conjuncts
from ontology.tree import And, Block, Concept, Not, Noun, Or, Query, Related, Test, Xor


def caveats(node: Query | Test | None) -> Iterator[str]:
    match node:
        case And(parts) | Or(parts) | Xor(parts):
            for part in parts:
                yield from caveats(part)
        case Not(part) | Related(_, part):
            if isinstance(part, Block) and part.noun and is_found_if_prominent(part.noun):
                yield _often_missed(part.noun)
            yield from caveats(part)
        case tree.Count(Block(noun) as block) | tree.Amount(Block(noun) as block):
            if noun and not can_be_placed(noun):
                yield f"“{_name(noun)}” cannot be counted or measured, only found."
            elif isinstance(node, tree.Count) and noun and _found_once(noun):
                yield f"“{_name(noun)}” is found once a photo at most, so its count is unreliable."
            elif isinstance(node, tree.Count) and max(node.low, node.high or 0) >= MOST_COUNTED:
                yield f"Counting stops at {MOST_COUNTED} of one kind in a photo."
            yield from caveats(block)
        case Block(noun, test) if test:
            if noun and not can_be_placed(noun):
                yield (
                    f"“{_name(noun)}” is recognised in a photo as a whole, "
                    "so what is asked of it may hold of any part of the photo."
                )
            yield from caveats(test)


def excuses(query: Query | None) -> Iterator[str]:
    """Why an answer may be empty though the library has such a photo."""
    for part in conjuncts(query):
        if isinstance(part, Block) and part.noun and is_found_if_prominent(part.noun):
            yield _often_missed(part.noun)


def _often_missed(noun: Noun) -> str:
    return f"“{_name(noun)}” is often missed, unless it is the main subject."


def _found_once(noun: Noun) -> bool:
    return isinstance(noun, Concept) and not (can_be_counted(noun) or witnesses(noun).of(*THOROUGH))


def _name(noun: Noun) -> str:
    return noun.name if isinstance(noun, Concept) else noun.text

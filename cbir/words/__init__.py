"""Users' own words, kept in the database and laid over the shipped vocabulary."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontology import Ontology

# Django imports this package before its models can be, so each function imports what it needs.


def current_ontology() -> Ontology:
    """Costs one small query, unless some process has changed the words since the last call."""
    from cbir.words import store

    return store.current_ontology()


def ground_taught(name: str) -> str:
    """Ground a word in the evidence label `taught:<name>`, and return the name as it is kept."""
    from cbir.words import store

    return store.set_taught(name, True)


def unground_taught(name: str) -> None:
    from cbir.words import store

    store.set_taught(name, False)

"""The shipped relations."""

from cbir.words.store import shipped

_concepts = shipped().concepts
RELATIONS = [_concepts.relation(name) for role, name in _concepts.keywords if role == "RELATION"]

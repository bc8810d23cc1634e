"""Words to meaning: the vocabulary, the grammar and the query tree."""

from ontology.language.reader import Reading
from ontology.ontology import Ontology

__all__ = ["Ontology", "Reading"]

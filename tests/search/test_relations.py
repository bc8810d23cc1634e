"""A relation is one entry of the vocabulary, grounded in measures that search computes."""

import pytest

from cbir.search import search
from cbir.search.scoring.relations import MEASURES
from cbir.words import store
from ontology import compiled
from tests.library import add_photo, region
from tests.ontology.relations import RELATIONS

LEVEL_WITH = """
@prefix cbir: <urn:cbir:schema:> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

cbir:relation-level_with a cbir:Keyword ;
    cbir:role "RELATION" ; cbir:converse "level with" ;
    cbir:bound "vertical offset > -0.1 ± 0.02", "vertical offset < 0.1 ± 0.02" ;
    skos:prefLabel "level with"@en ;
    skos:altLabel "abreast of"@en .
"""


@pytest.fixture
def level_with(monkeypatch, tmp_path):
    added = tmp_path / "level.ttl"
    added.write_text(LEVEL_WITH, encoding="utf-8")
    monkeypatch.setattr(compiled, "VOCABULARY", [*compiled.VOCABULARY, added])
    monkeypatch.setattr(store.platformdirs, "user_cache_path", lambda name: tmp_path)
    store._ontology.cache_clear()
    yield
    store._ontology.cache_clear()


def test_one_turtle_entry_adds_a_relation(db, level_with):
    cat = region("object:cat", (0.6, 0.4, 0.8, 0.6))
    for name, top in {"higher": 0.1, "level": 0.42, "lower": 0.7}.items():
        add_photo(f"{name}.jpg", region("object:dog", (0.1, top, 0.3, top + 0.2)), cat)
    for query in ("dog abreast of a cat", "dog with a cat level with it"):
        answer = search(query)
        assert answer.reading == "dog level with cat"
        assert [hit.photo.name for hit in answer.hits] == ["level.jpg"]


def test_the_measures_and_the_relations_cover_each_other():
    assert all(relation.bounds for relation in RELATIONS)
    assert {bound.measure for each in RELATIONS for bound in each.bounds} == MEASURES.keys()


def test_a_converse_is_a_relation_whose_converse_is_the_first():
    keywords = store.shipped().concepts.keywords
    for entry in keywords.values():
        if entry.converse:
            assert keywords["RELATION", entry.converse].converse == entry.name

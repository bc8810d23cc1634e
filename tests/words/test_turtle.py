import io

import pytest

from cbir.words import store
from ontology.errors import QueryError

PREFIXES = """\
@prefix : <urn:cbir:word:> .
@prefix cbir: <urn:cbir:schema:> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
PLAIN = f'''{PREFIXES}
:dog_walker skos:prefLabel "dog walker"@en, "paseador"@es ;
    skos:broader :person ;
    cbir:definition """person near dog
and outdoors""" .
:couch skos:altLabel "canapé" .
'''
PROTEGE = '''\
@prefix : <http://www.semanticweb.org/me/ontologies/untitled-ontology-3#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@base <http://www.semanticweb.org/me/ontologies/untitled-ontology-3> .

<http://www.semanticweb.org/me/ontologies/untitled-ontology-3> rdf:type owl:Ontology ;
                                                               rdfs:label "My words" .

###  urn:cbir:schema:definition
<urn:cbir:schema:definition> rdf:type owl:AnnotationProperty .

<http://www.w3.org/2004/02/skos/core#Concept> rdf:type owl:Class ;
                                              rdfs:label "Concept"@en .

:OWLClass_7 rdf:type owl:Class ;
            rdfs:subClassOf owl:Thing , <urn:cbir:word:person> ;
            rdfs:label "dog walker"@en-GB , "paseador"@es ;
            <urn:cbir:schema:definition> """person near dog
and outdoors"""^^xsd:string .

<urn:cbir:word:couch> rdf:type owl:NamedIndividual ;
                      <http://www.w3.org/2004/02/skos/core#altLabel> "canapé" .
'''

pytestmark = pytest.mark.django_db


def imported(data):
    store.import_turtle(io.BytesIO(data))
    return {
        word.name: ([label[:2] for label in word.labels], word.parents, word.definitions)
        for word in store.own_words().values()
    }


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PROTEGE.encode(),
    ],
    ids=["plain", "BOM", "CRLF", "CR", "Protégé"],
)
def test_a_file_means_the_same_however_it_was_saved(data):
    assert imported(data) == {
        "couch": ([("canapé", "en")], (), ()),
        "dog walker": ([("paseador", "es")], ("person",), ("person near dog\nand outdoors",)),
    }


def test_a_word_without_a_label_is_named_by_its_iri():
    assert [*imported(f'{PREFIXES} :DogWalker cbir:definition "dog" .'.encode())] == ["Dog Walker"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (PLAIN.encode("utf-16"), "UTF-8"),
        (PLAIN.encode("cp1252"), "UTF-8"),
        (b'<?xml version="1.0"?>\n<rdf:RDF/>', "Turtle Syntax"),
        (PLAIN.replace('"canapé"', "sofa").encode(), "Line 9"),
        (PLAIN[:-12].encode(), "Turtle"),
        (b"", "no words"),
        (f'{PLAIN} :other skos:prefLabel "Dog Walker" .'.encode(), "2 times"),
        (f'{PLAIN} :x cbir:detector "object:unicorn" .'.encode(), "no detector reports"),
        (f'{PLAIN} :x cbir:detector "taught:x" .'.encode(), "Teach it here first"),
        (b" " * (store.MAX_TURTLE_BYTES + 1), "2,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_whole_with_the_cause(data, reason):
    with pytest.raises(QueryError, match=reason):
        imported(data)
    assert store.own_words() == {}


def test_what_is_exported_imports_as_it_was(admin):
    before = imported(PLAIN.encode())
    file = io.BytesIO(admin.get("/api/v1/vocabulary/").content)
    for name in before:
        store.delete(name)
    assert store.current_ontology().concept("dog walker") is None
    file.name = "words.ttl"
    reply = admin.post("/api/v1/vocabulary/", {"file": file}, format="multipart")
    assert reply.json() == {"words": ["couch", "dog walker"]}
    assert imported(file.getvalue()) == before

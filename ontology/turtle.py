"""Entries to and from Turtle. Importing rdflib is slow, so searches never import this module."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from ontology.entries import ENGLISH, NOUN, Entry, Label, LabelKind, key_of
from ontology.errors import QueryError

SCHEMA = Namespace("urn:cbir:schema:")
WORDS = Namespace("urn:cbir:word:")
LABELS: dict[LabelKind, URIRef] = {
    "preferred": SKOS.prefLabel,
    "synonym": SKOS.altLabel,
    "plural": SCHEMA.plural,
    "narrower": SCHEMA.narrowerLabel,
}


def iri_of(name: str) -> URIRef:
    return WORDS[quote(key_of(name).replace(" ", "_"))]


def read_turtle(documents: Iterable[str]) -> list[Entry]:
    """The words that the documents describe between them, in order of name."""
    graph = Graph()
    for document in documents:
        if re.match(r"\s*(<\?xml|<rdf:|<Ontology|Prefix[:(]|[{\[]\s*[{\"])", document):
            raise QueryError("This is another format than Turtle. Save it as Turtle Syntax.")
        try:
            graph.parse(data=document, format="turtle", publicID=str(WORDS))
        except BadSyntax as error:
            line = "".join(document.split("\n")[error.lines :][:1]).strip()
            raise QueryError(f"Line {error.lines + 1} is not valid Turtle: {line:.80}") from error
        except Exception as error:  # rdflib trips in many ways over a file that stops short
            raise QueryError("This is not valid Turtle. Is the file complete?") from error
    _restate_in_skos(graph)
    marks = [*LABELS.values(), SKOS.broader, SCHEMA.definition, SCHEMA.detector]
    subjects = {subject for mark in marks for subject in graph.subjects(mark)}
    subjects.update(graph.subjects(RDF.type, SKOS.Concept))
    subjects.difference_update(graph.subjects(RDF.type, SKOS.ConceptScheme))
    # Protégé copies in the terms of SKOS itself, with their labels.
    entries = (_entry(graph, x) for x in subjects if not str(x).startswith(str(SKOS)))
    return sorted(entries, key=lambda entry: (entry.name, entry.role))


def _restate_in_skos(graph: Graph) -> None:
    """Protégé's own way to say the same is with classes, `rdfs:subClassOf` and `rdfs:label`."""
    for broad, narrow in list(graph.subject_objects(SKOS.narrower)):
        graph.add((narrow, SKOS.broader, broad))
    for narrow, broad in list(graph.subject_objects(RDFS.subClassOf)):
        if isinstance(broad, URIRef) and broad not in (OWL.Thing, SKOS.Concept):
            graph.add((narrow, SKOS.broader, broad))
    for subject, label in list(graph.subject_objects(SKOS.hiddenLabel)):
        graph.add((subject, SKOS.altLabel, label))
    for subject, label in list(graph.subject_objects(RDFS.label)):
        if {OWL.Class, OWL.NamedIndividual, SKOS.Concept} & {*graph.objects(subject, RDF.type)}:
            named = str(label) == _name(graph, subject)
            graph.add((subject, SKOS.prefLabel if named else SKOS.altLabel, label))


def _entry(graph: Graph, subject: Node) -> Entry:
    def texts(predicate: URIRef) -> tuple[str, ...]:
        return tuple(sorted(map(str, graph.objects(subject, predicate))))

    name = _name(graph, subject)
    labels = {
        Label(str(text), _language(text), kind)
        for kind, predicate in LABELS.items()
        for text in graph.objects(subject, predicate)
    }
    return Entry(
        name,
        role="".join(texts(SCHEMA.role)) or NOUN,
        value="".join(texts(SCHEMA.value)),
        labels=tuple(sorted(labels - {Label(name, ENGLISH, "preferred")})),
        parents=tuple(sorted(_name(graph, p) for p in graph.objects(subject, SKOS.broader))),
        top=bool(texts(SKOS.topConceptOf)),
        detectors=texts(SCHEMA.detector),
        definitions=texts(SCHEMA.definition),
        synsets=texts(SCHEMA.synset),
        endings=texts(SCHEMA.ending),
        bounds=texts(SCHEMA.bound),
        converse="".join(texts(SCHEMA.converse)),
        comment=" ".join(texts(RDFS.comment)),
        scope_note=" ".join(texts(SKOS.scopeNote)),
        stand_in=bool(texts(SCHEMA.standIn)),
    )


def _language(text: Node) -> str:
    return (getattr(text, "language", None) or ENGLISH).lower().partition("-")[0]


def _name(graph: Graph, subject: Node) -> str:
    """The preferred label, in English if there is one, or else the end of the IRI."""
    labels = [*graph.objects(subject, SKOS.prefLabel)] or [*graph.objects(subject, RDFS.label)]
    if labels:
        return str(min(labels, key=lambda text: (_language(text) != ENGLISH, str(text))))
    ending = str(subject).replace("#", ":").replace("/", ":").rpartition(":")[2]
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", unquote(ending))


def write_turtle(entries: Iterable[Entry]) -> str:
    graph = Graph(bind_namespaces="core")
    for prefix, namespace in (("", WORDS), ("cbir", SCHEMA), ("skos", SKOS)):
        graph.bind(prefix, str(namespace))
    for entry in entries:
        subject = iri_of(entry.name)
        facts: list[tuple[URIRef, Node]] = [
            (RDF.type, SKOS.Concept),
            (SKOS.prefLabel, Literal(entry.name, ENGLISH)),
            *((LABELS[x.kind], Literal(x.text, x.lang)) for x in entry.labels),
            *((SKOS.broader, iri_of(name)) for name in entry.parents),
            *((SCHEMA.detector, Literal(label)) for label in entry.detectors),
            *((SCHEMA.definition, Literal(text)) for text in entry.definitions),
            *((SCHEMA.synset, Literal(synset)) for synset in entry.synsets),
            *([(RDFS.comment, Literal(entry.comment))] if entry.comment else []),
        ]
        for predicate, value in facts:
            graph.add((subject, predicate, value))
    return graph.serialize(format="turtle")

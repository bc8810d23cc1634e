"""The shipped words are grounded, complete, and have the senses that people mean."""

import pytest

from indexer.vision import labels
from indexer.vision.evidence import SEGMENT, TRAITS
from ontology import compiled, english
from ontology.entries import NOUN
from ontology.extension import check_meaning
from ontology.tree import Block, Concept, Trait
from tests.ontology.tables import table


def detectors(concept):
    return {*concept.detectors, *concept.narrower}


def keyword_values(ontology, role):
    return {x.value for x in ontology.concepts.keywords.values() if x.role == role and x.value}


def test_every_concept_is_grounded(ontology):
    for entry in ontology.concepts.entries.values():
        check_meaning(ontology, entry)


def test_the_detectors_and_the_words_cover_each_other(ontology):
    grounds = {label for entry in ontology.concepts.entries.values() for label in entry.detectors}
    assert grounds | keyword_values(ontology, "MEASURE") == {*labels.all_labels()} - {SEGMENT}
    assert keyword_values(ontology, "LOOK") | keyword_values(ontology, "PLACE") == {*TRAITS}


def test_every_class_that_has_a_name_answers_to_it(ontology):
    for label in (*labels.OBJECTS, *labels.STUFF, *labels.SETTINGS):
        assert label in ontology.read(label.partition(":")[2]).tree.noun.detectors


def test_no_shipped_definition_is_guessed_at(ontology):
    entries = [*ontology.concepts.entries.values(), *ontology.concepts.keywords.values()]
    for text in (text for entry in entries for text in entry.definitions):
        assert [note for note in ontology.read(text).notes if "by meaning" not in note] == [], text


def test_every_word_in_the_english_list_leads_to_a_concept_that_exists(ontology):
    kinds = {line.rpartition("\t")[2] for line in english._lines()}
    assert kinds - {""} <= ontology.concepts.entries.keys()


def test_the_vocabulary_is_as_large_as_promised(ontology):
    concepts = ontology.concepts
    translated = [x for x in concepts.entries.values() if any(y.lang == "es" for y in x.labels)]
    assert len(translated) >= 400
    tables = concepts.lexicon.tables.values()
    assert len({key for table in tables for key in table}) >= 5000


@table(
    "word, label",
    """
    crane → imagenet:n02012849
    crane → imagenet:n03126707
    mouse → object:mouse
    bat → object:baseball bat
    rooster → imagenet:n01514668
    kangaroo → imagenet:n01877812
    dalmatian → imagenet:n02110341
    cannon → imagenet:n02950826
    cardigan → imagenet:n02963159
    bikini → imagenet:n02837789
    kite → object:kite
    tarmac → stuff:road
    animal → object:giraffe
    bird → imagenet:n02007558
    vehicle → object:boat
    furniture → object:couch
    musical instrument → imagenet:n02672831
    mountain → scene:mountain
    """,
)
def test_a_word_includes_its_senses_and_kinds(ontology, word, label):
    assert label in detectors(ontology.read(word).tree.noun)


@table(
    "word, label",
    """
    animal → object:person
    animal → object:teddy bear
    animal → object:mouse
    bird → imagenet:n03126707
    dog → object:hot dog
    cat → imagenet:n02125311
    table → imagenet:n03982430
    """,
)
def test_a_word_excludes_its_namesakes(ontology, word, label):
    assert label not in detectors(ontology.concept(word))


@pytest.mark.parametrize("word", ["ear", "hip", "pirate", "wing", "stroller", "male"])
def test_an_everyday_word_is_not_taken_for_a_rare_sense(reading, word):
    assert reading(word) == f"about:{word}"


@pytest.mark.parametrize("lang", ["en", "es"])
def test_every_label_reads_as_its_concept(ontology, lang):
    lexicon = ontology.concepts.lexicon
    for key, senses in lexicon.tables[lang].items():
        if (
            [sense.role for sense in senses]
            == [NOUN]
            == [x.role for x in lexicon.senses(key, lang)]
        ):
            [meant] = lexicon.senses(key, lang)
            assert ontology.read(key, lang).tree == Block(Concept(meant.name)), key


def test_every_trait_is_written_as_a_word(ontology):
    assert all(ontology.concepts.name_of(Trait(name)) for name in TRAITS)


def test_a_damaged_cache_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "VOCABULARY", [compiled.HERE / "vocabulary/derived.ttl"])
    entries, _, _ = compiled.load(tmp_path)
    [cache] = tmp_path.iterdir()
    whole = cache.read_bytes()
    cache.write_bytes(whole[:100])
    assert compiled.load(tmp_path)[0] == entries
    assert cache.stat().st_size > 100

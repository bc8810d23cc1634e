"""What users have said of a concept outlives a change in its name."""

from pathlib import Path

from cbir.judgements.models import Judgement
from cbir.renames import RENAMED, follow_renames
from cbir.words import store
from cbir.words.models import Word
from ontology.entries import Entry, Label

RELEASED = (Path(__file__).parent / "released-names.txt").read_text().splitlines()


def test_every_released_name_still_names_a_concept_or_is_followed():
    assert {RENAMED.get(name, name) for name in RELEASED} <= store.shipped().concepts.entries.keys()


def test_synonyms_children_and_corrections_follow(db):
    Word.of(Entry("hay", labels=(Label("fodder roll"),))).save()
    Word.of(Entry("charro", parents=("sombrero",), definitions=("black hat",))).save()
    Judgement.objects.create(word="sombrero", correction=True, positive=False)
    store.current_ontology()  # as a running server has
    follow_renames()

    ontology = store.current_ontology()
    assert ontology.concept("fodder roll").detectors == ("imagenet:n07802026",)
    assert ontology.concepts.entries["charro"].parents == ("Mexican hat",)
    assert Judgement.objects.get().word == "Mexican hat"


def test_a_taught_word_keeps_its_name(db):
    Word.of(Entry("hay", detectors=("taught:hay",))).save()
    follow_renames()
    assert Word.objects.get().name == "hay"

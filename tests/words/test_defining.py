"""Users' own words, through the API."""

import io
from dataclasses import replace

import pytest

from cbir.words import store
from cbir.words.models import Word
from ontology.entries import Entry, Label
from ontology.extension import extend
from tests.library import add_photo, region

WORDS = "/api/v1/words/"


@pytest.fixture
def define(admin):
    def post(name, definition="", **fields):
        return admin.post(WORDS, {"name": name, "definition": definition, **fields})

    return post


@pytest.fixture
def found(admin):
    add_photo("walk.jpg", region("object:person"), region("object:dog", (0.6, 0.5, 0.9, 0.9)))
    add_photo("dog.jpg", region("object:dog"))
    add_photo("cat.jpg", region("object:cat"))

    def search(query, **options):
        reply = admin.get("/api/v1/search/", {"q": query, **options})
        assert reply.status_code == 200, reply.json()
        return sorted(hit["name"] for hit in reply.json()["results"])

    return search


def test_a_word_is_searchable_at_once_and_words_nest(define, found):
    assert define("dog walker", "person near dog").status_code == 201
    assert define("stray", "dog and no dog walker").status_code == 201
    assert found("Dog Walkers") == ["walk.jpg"]
    assert found("strays") == ["dog.jpg"]


def test_changing_a_word_changes_those_defined_by_it(admin, define, found):
    define("companion", "dog")
    define("lonely", "companion and no person")
    assert found("lonely") == ["dog.jpg"]
    admin.put(f"{WORDS}companion/", {"definition": "cat"})
    assert found("lonely") == ["cat.jpg"]


def test_a_synonym_joins_a_shipped_concept_until_it_is_deleted(admin, define, found):
    synonyms = [
        {"text": "floof"},
        {"text": "minino", "lang": "es"},
        {"text": "Katze", "lang": "de"},
    ]
    assert define("Kitty", synonyms=synonyms).json()["name"] == "cat"
    assert found("floofs") == found("minino", lang="es") == found("Katze") == ["cat.jpg"]
    assert admin.delete(f"{WORDS}cat/").status_code == 204
    assert store.current_ontology().concept("floof") is None
    assert found("cat") == ["cat.jpg"]


def test_a_parent_includes_its_new_child(define, found):
    assert found("toy") == []
    define("mouser", "cat", parents=["toys"])
    assert found("toy") == ["cat.jpg"]


@pytest.mark.parametrize("name", ["birthday", "John", "Ginger", "sitting", "crowd"])
def test_a_word_that_no_detector_owns_can_be_given_a_meaning(define, found, name):
    assert define(name, "cat").status_code == 201
    assert found(name) == ["cat.jpg"]


@pytest.mark.parametrize(
    ("name", "fields", "reason"),
    [
        ("loop", {"definition": "loop and dog"}, "circular: loop → loop"),
        ("ghost", {}, "nothing that can be seen"),
        ("ghost", {"definition": "serenity"}, 'about:"serenity"'),
        ("ghost", {"definition": "dog prefer:old"}, "only orders"),
        ("ghost", {"definition": "dog and"}, "must follow"),
        ("ghost", {"definition": "like:uAb3"}, "Teach a word from the picture"),
        ("fido", {"definition": "like:7", "parents": ["dog"]}, "Teach a word from the picture"),
        ("fido", {"definition": "dog and unlike:7"}, "Teach a word from the picture"),
        ("puppy", {"synonyms": [{"text": "pupper"}]}, "would change “dog” itself"),
        ("ghost", {"definition": "dog", "parents": ["nonesuch"]}, "not a concept"),
        ("animal", {"parents": ["dog"]}, "hierarchy is circular"),
        ("dog", {"definition": "cat"}, "cannot be redefined"),
        ("cats and dogs", {"definition": "cat"}, "part of the query language"),
        ("red", {"definition": "cat"}, "part of the query language"),
        ("cat", {"synonyms": [{"text": "dog"}]}, "another concept"),
        ("<b>", {"definition": "cat"}, "cannot be a word"),
        ("x" * 61, {"definition": "cat"}, "60 characters"),
    ],
)
def test_a_bad_word_is_refused_with_the_reason(admin, define, name, fields, reason):
    reply = define(name, **fields)
    assert reply.status_code == 400
    assert reason in reply.json()["detail"]
    assert admin.get(WORDS, {"own": True}).json()["count"] == 0


def test_an_edit_that_would_close_a_circle_changes_nothing(admin, define, found):
    define("alpha", "cat")
    define("beta", "alpha")
    reply = admin.put(f"{WORDS}alpha/", {"definition": "beta"})
    assert "alpha → beta → alpha" in reply.json()["detail"]
    assert found("beta") == ["cat.jpg"]


def test_a_word_that_another_needs_cannot_be_deleted(admin, define):
    define("alpha", "cat")
    define("beta", "alpha")
    assert "“beta” depends on “alpha”" in admin.delete(f"{WORDS}alpha/").json()["detail"]
    assert admin.delete(f"{WORDS}beta/").status_code == 204
    assert admin.delete(f"{WORDS}alpha/").status_code == 204
    assert admin.delete(f"{WORDS}alpha/").status_code == 404


def test_a_taught_word_outlasts_an_edit_and_goes_with_its_lesson(admin):
    name = store.set_taught("Fido", taught=True)
    word = admin.put(f"{WORDS}fido/", {"synonyms": [{"text": "Fifi"}]}).json()
    assert word["detectors"] == ["taught:Fido"]
    assert admin.delete(f"{WORDS}fido/").status_code == 400
    store.set_taught(name, taught=False)
    assert store.current_ontology().concept("Fifi") is None


def test_new_synonyms_leave_the_rest_of_a_redefined_word(admin, define):
    define("crowd", "cat", parents=["toy"], comment="Ours are cats.")
    before = store.own_words()["crowd"]
    admin.put(f"{WORDS}crowd/", {"synonyms": [{"text": "clowder"}]})
    assert store.own_words()["crowd"] == replace(before, labels=(Label("clowder"),))

    admin.put(f"{WORDS}crowd/", {"definition": "", "parents": [], "comment": ""})
    cleared = store.own_words()["crowd"]
    assert (cleared.definitions, cleared.parents, cleared.comment) == ((), (), "")


def test_an_edit_keeps_what_only_turtle_can_say(admin):
    turtle = b"""@prefix cbir: <urn:cbir:schema:> .
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:cbir:word:mouser> skos:prefLabel "mouser"@en, "ratonero"@es ;
            cbir:narrowerLabel "barn mouser"@en ;
            cbir:detector "object:cat" ; cbir:definition "small dog", "bird" ."""
    store.import_turtle(io.BytesIO(turtle))
    before, shown = store.own_words()["mouser"], admin.get(f"{WORDS}mouser/").json()
    form = {"definition": shown["definition"], "synonyms": shown["own_synonyms"], "comment": "Hi"}
    assert admin.put(f"{WORDS}mouser/", form).status_code == 200
    assert store.own_words()["mouser"] == replace(before, comment="Hi")


def test_a_concept_is_not_edited_through_a_narrower_word(admin, words):
    assert "“dog” itself" in admin.put(f"{WORDS}puppy/", {"comment": "Small"}).json()["detail"]
    assert "“dog” itself" in words("synonym", "puppy", "pupper").output
    assert not store.own_words()


def test_a_viewer_reads_words_but_cannot_change_them(viewer):
    assert viewer.get(f"{WORDS}sofa/").json()["name"] == "couch"
    assert viewer.post(WORDS, {"name": "stray", "definition": "dog"}).status_code == 403


def test_redefining_a_word_drops_the_note_on_its_shipped_meaning(define):
    assert store.current_ontology().read("recent").notes
    define("recent", "taken in the last 7 days")
    assert store.current_ontology().read("recent").notes == []


def test_a_label_that_the_vocabulary_has_since_claimed_blocks_no_edit(define):
    Word.of(Entry("hangar", labels=(Label("airport"),), definitions=("airplane",))).save()
    assert define("pal", "dog").status_code == 201


@pytest.mark.parametrize("name", ["video", "Nikon"])
def test_a_word_that_nothing_can_see_is_free_to_be_defined(define, name):
    assert define(name, "tv").status_code == 201
    assert store.current_ontology().read(name).tree.noun.name == name


@pytest.mark.parametrize("name", ["baby", "concert"])
def test_a_word_of_ones_own_replaces_a_shipped_stand_in(db, name):
    Word.of(Entry(name, detectors=(f"taught:{name}",))).save()
    ontology = extend(store.shipped(), list(store.own_words().values()))
    assert ontology.concept(name).definitions == ()
    assert f"taught:{name}" not in ontology.concept("person").narrower

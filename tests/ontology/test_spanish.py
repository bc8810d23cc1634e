import pytest

from ontology import Ontology
from ontology.entries import ENGLISH
from ontology.errors import QueryError
from ontology.lexicon import Lexicon
from ontology.turtle import read_turtle
from tests.ontology.tables import table


@table(
    "text, english",
    """
    fotos de mis perros en la playa → dogs on the beach
    un coche rojo y dos camiones azules → red car and 2 blue trucks
    niños jugando en la nieve → child playing in snow
    pizza deliciosa → delicious pizza
    navidad → christmas
    gato encima de la mesa → cat above table
    perro a la izquierda → dog on the left
    perro a la izquierda de un gato → dog left of cat
    persona no en el centro → person not in the centre
    entre 2 y 4 sillas → between 2 and 4 chairs
    cielo, tamaño al menos 20% → sky, size at least 20%
    ni perros ni gatos → no dog and no cat
    naranjas → oranges
    coche naranja → orange car
    ¿dónde está mi gata? → cat
    arboles → trees
    el verano pasado → last summer
    hace dos años → two years ago
    5 de junio de 2020 → 2020-06-05
    carpeta:viajes → folder:viajes
    gato durmiendo → cat sleeping
    ventanas → window
    perrro → dog
    red bus in the left half → red bus in the left half
    """,
)
def test_spanish_means_what_english_does(reading, text, english):
    assert reading(text, "es-MX") == reading(english)


def test_spanish_is_recognised_unannounced(reading, notes):
    assert reading("dos gatos sin personas") == "exactly 2 cats and no person"
    assert "Spanish" in notes("dos gatos sin personas")


def test_a_language_that_is_not_known_falls_back_to_english(reading):
    assert reading("two dogs", "ja") == "exactly 2 dogs"


def test_a_language_is_added_as_data_alone(ontology):
    dutch = read_turtle(
        [
            """
            @prefix cbir: <urn:cbir:schema:> .
            @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
            [] cbir:role "LANGUAGE" ; cbir:value "nl" ; skos:prefLabel "Dutch" ; cbir:ending "en>" .
            [] cbir:role "WITHOUT" ; skos:prefLabel "without", "zonder"@nl .
            [] skos:prefLabel "dog", "hond"@nl .
            [] skos:prefLabel "horse", "paard"@nl .
            """
        ]
    )
    concepts = ontology.concepts
    entries = [*concepts.entries.values(), *concepts.keywords.values()]
    wider = Ontology(entries, Lexicon(dutch, concepts.lexicon), ontology.grammar)
    assert wider.read("honden zonder paarden", "nl") == wider.read("dog and no horse", ENGLISH)


def test_a_spanish_word_comes_before_a_make_of_camera(reading):
    assert reading("cañón", "es") == "canyon"


def test_an_english_reading_keeps_its_meaning_where_adjectives_follow_nouns(ontology):
    assert ontology.read("dog inside orange", "es").tree == ontology.read("dog inside orange").tree


def test_an_adjective_that_is_not_known_does_not_spoil_the_query(reading, notes):
    assert reading("perro juguetón en la playa") == "dog and beach"
    assert "Left out “juguetón”" in notes("perro juguetón en la playa")
    with pytest.raises(QueryError, match="correa"):
        reading("perro sin correa")


@table(
    "text, meaning",
    """
    el mar → sea
    mesa con agua → table and water
    hay un perro en la playa → dog and beach
    un sombrero negro → black hat
    """,
)
def test_a_spanish_word_wins_over_an_english_look_alike(reading, notes, text, meaning):
    assert reading(text) == reading(text, "es") == meaning
    assert "Read this as Spanish" in notes(text)


def test_one_loan_word_does_not_make_a_query_spanish(notes):
    for text in ("a margarita", "pizza margarita", "mesa and arena"):
        assert "Spanish" not in notes(text)


def test_no_name_hides_a_spanish_word(ontology):
    lexicon = ontology.concepts.lexicon
    for name in ontology.concepts.entries:
        meanings = {sense.name for sense in lexicon.tables["es"].get(name.lower(), ())}
        assert not meanings or name in meanings


@pytest.mark.parametrize("text", ["pie pan", "hotel patio"])
def test_english_nouns_that_are_also_spanish_stay_english(notes, text):
    assert "Spanish" not in notes(text)

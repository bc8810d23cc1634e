"""A word that cannot be seen reliably orders the photos of a known thing, and vetoes none."""

import pytest

from ontology.entries import ENGLISH
from ontology.errors import QueryError
from ontology.language.reader import read
from tests.ontology.tables import table


@table(
    "text, meaning, doubted",
    """
    old church → church and prefer:"old church" → “old”
    giraffe eating leaves → giraffe and prefer:"giraffe eating leaves" → “leaves”
    girafe in the zoo → giraffe and prefer:"giraffe in the zoo" → “zoo”
    old, rusty car → car and prefer:"old, rusty car" → “old, rusty”
    old and rusty car → car and prefer:"old and rusty car" → “old and rusty”
    two people talking → exactly 2 people and prefer:"people talking" → “talking”
    old red car on the left → red car in the left half and prefer:"old red car" → “old”
    old church in 2019 → church and taken in 2019 and prefer:"old church" → “old”
    old church, no people → church and no person and prefer:"old church" → “old”
    no people, old church → no person and church and prefer:"old church" → “old”
    old church or happy cat → (church or cat) and prefer:"old church, happy cat" → “happy”
    baby elephant → elephant and prefer:"baby elephant" → “baby”
    cat's face → cat and prefer:"cat's face" → “face”
    plane taking off → airplane and prefer:"plane taking off" → “taking off”
    cherry blossoms → flowers and prefer:"cherry blossoms" → “cherry”
    small kitchen → kitchen and prefer:"small kitchen" → “small”
    someone taking a photo → person and prefer:"someone taking a photo" → “taking a photo”
    dog catching a frisbee → dog and frisbee and prefer:"dog catching a frisbee" → “catching”
    woman in a red dress → person in red and prefer:"woman in a red dress" → “dress”
    kids → person and prefer:kids → “kids”
    kids playing in the snow → person and snow and prefer:"kids playing in the snow" → “kids”
    old man with a beard → person and prefer:"old man with a beard" → “old man” and “beard”
    casa vieja → building and prefer:"old house" → “old house”
    niña con paraguas → (person close to umbrella) and prefer:"girl with umbrella" → “girl”
    jirafa comiendo hojas → giraffe and prefer:"giraffe eating leaf" → “leaf”
    """,
)
def test_a_description_only_orders(reading, notes, text, meaning, doubted):
    assert reading(text) == reading(meaning) == meaning
    assert f"{doubted} cannot be seen reliably, so no photo is left out" in notes(text)
    assert not any(note in notes(text) for note in ("Left out", "No detector", "“with”"))


@table(
    "text, meaning",
    """
    giraffe and leaves → giraffe and about:leaves
    giraffe, leaves → giraffe and about:leaves
    giraffe about:leaves → giraffe and about:leaves
    "old church" → about:"old church"
    giraffe without leaves → giraffe and not about:leaves
    no old church → not (church and about:"old church")
    not (dog and old church) → not (dog and church and about:"old church")
    old church xor dog → (church and about:"old church") xor dog
    street without kids → street and no person
    fireworks at night → about:fireworks and night
    origami in 2019 → about:origami and taken in 2019
    old helicopter → vehicle and about:"old helicopter"
    man with umbrella → person close to umbrella
    """,
)
def test_what_is_asked_for_outright_is_still_required(reading, notes, text, meaning):
    assert reading(text) == meaning
    assert "come first" not in notes(text)


def test_a_garment_on_its_own_suggests_its_wearer(reading, notes):
    assert reading("red dress") == "red dress"
    assert reading(notes("red dress").split("`")[1]).startswith("person in red and prefer:")
    assert notes("red bus") == notes("large dress") == ""


def test_a_word_that_cannot_order_is_said_to_be_left_out(notes):
    assert "Left out “dress”" in notes("no woman in a red dress")


@table(
    "text, meaning",
    """
    prefer:sunset → prefer:sunset
    prefer:old church → church and prefer:old
    (dog prefer:puppy) or cat → (dog or cat) and prefer:puppy
    (prefer:snow) and (dog) → dog and prefer:snow
    perro preferir:snow → dog and prefer:snow
    """,
)
def test_a_preference_is_of_the_whole_query(reading, text, meaning):
    assert reading(text) == meaning


@pytest.mark.parametrize("text", ["dog and not prefer:old", "dog or prefer:old"])
def test_a_preference_cannot_decide_what_matches(reading, text):
    with pytest.raises(QueryError, match="only orders") as refusal:
        reading(text)
    assert refusal.value.position == text.index("prefer")


@pytest.mark.parametrize(
    ("text", "stressed"),
    [("a rainy street", "rainy"), ("smiling dogs", "smiling"), ("beach", ""), ("very old", "")],
)
def test_the_words_that_name_no_thing_are_stressed(ontology, text, stressed):
    assert ontology.read(f'prefer:"{text}"').tree.stressed == stressed


def test_a_definition_requires_every_word(ontology):
    defined = read("old church", ENGLISH, ontology.concepts, ontology.grammar, defining=True)
    assert ontology.write(defined.tree) == 'church and about:"old church"'

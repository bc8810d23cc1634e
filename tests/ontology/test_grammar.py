"""The productions, checked against trees built without the reader."""

import pytest

from ontology.tree import (
    Amount,
    And,
    Block,
    Concept,
    Count,
    Example,
    Field,
    Format,
    Largest,
    Like,
    Not,
    Or,
    Place,
    Range,
    Rating,
    Related,
    Relation,
    Shade,
    Size,
    Trait,
    Xor,
)
from tests.ontology.relations import RELATIONS
from tests.ontology.tables import table

RED, BLUE = Trait("red"), Trait("blue")
LEFT, TOP = Place((0, 0, 0.5, 1)), Place((0, 0, 1, 0.5))


def a(name, *tests):
    return Block(name and Concept(name), And(tests) if tests[1:] else next(iter(tests), None))


DOG, CAT, BUS, HORSE = map(a, ["dog", "cat", "bus", "horse"])
ON = (Relation("above"), Relation("touching"))
TREES = {
    "dog or cat and bus": Or((DOG, And((CAT, BUS)))),
    "dog or cat xor bus and horse": Or((DOG, Xor((CAT, And((BUS, HORSE)))))),
    "not dog and cat": And((Not(DOG), CAT)),
    "not (dog and cat)": Not(And((DOG, CAT))),
    "no dog or cat": Or((Not(DOG), CAT)),
    "red bus in the left half": a("bus", RED, LEFT),
    "red and bus": And((a(None, RED), BUS)),
    "red or blue bus": a("bus", Or((RED, BLUE))),
    "red bus or blue bus": Or((a("bus", RED), a("bus", BLUE))),
    "dog in the left half or top half": a("dog", Or((LEFT, TOP))),
    "dog not in the left half": a("dog", Not(LEFT)),
    "no dog in the left half": Not(a("dog", LEFT)),
    "(dog or cat) in the left half": Or((a("dog", LEFT), a("cat", LEFT))),
    "dog above cat in the left half": a("dog", Related((Relation("above"),), a("cat", LEFT))),
    "dog above cat, red": a("dog", RED, Related((Relation("above"),), CAT)),
    "dog above cat, red bus": And((a("dog", Related((Relation("above"),), CAT)), a("bus", RED))),
    "dog above horse and touching it": a("dog", Related(ON, HORSE)),
    "dog on a horse": a("dog", Related(ON, HORSE)),
    "dog above horse and touching horse": a("dog", *(Related((x,), HORSE) for x in ON)),
    "dog surrounded by cats or horses": a(
        "dog", Related((Relation("surrounded by"),), Or((CAT, HORSE)))
    ),
    "dog near cat or horse": Or((a("dog", Related((Relation("close to"),), CAT)), HORSE)),
    "dog on the beach": And((DOG, a("beach"))),
    "largest region blue": a(None, Largest(), BLUE),
    "RGB(0,0,128) bus": a("bus", Shade((0, 0, 128))),
    "dog, size between 10% and 30%": a("dog", Size(0.1, 0.3)),
    "three dogs": Count(DOG, 3, 3),
    "more than 2 dogs": Count(DOG, 3, None),
    "fewer than 2 dogs": Count(DOG, 0, 1),
    "between 2 and 4 red buses": Count(a("bus", RED), 2, 4),
    "a lot of sky": Amount(a("sky"), "much"),
    "a little sky": Amount(a("sky"), "little"),
    "as much as possible sky": Amount(a("sky"), "most"),
    "brightness between 20% and 40%": Range("measure:brightness", 0.2, 0.4),
    'text:"way ""out"""': Field("text", 'way "out"'),
    "rating:>=4": Rating(4, 5),
    "portrait format": Format("portrait"),
    "like:7 weight:2 region:0,0,0.5,1 unlike:9": Like(
        (Example("7", 2, (0, 0, 0.5, 1)), Example("9", -1))
    ),
    **{f"dog {x.name} cat": a("dog", Related((x,), CAT)) for x in RELATIONS},
}


@pytest.mark.parametrize("text", TREES)
def test_a_sentence_has_its_tree(ontology, text):
    assert ontology.read(text).tree == TREES[text]


@table(
    "text, same",
    """
    bus & !car | dog → (bus and no car) or dog
    bus -car → bus without cars
    dog -cat beach → dog and no cat and beach
    no people beach → no person and beach
    no city bus → not (bus and city)
    #000080 → rgb(0, 0, 128)
    3 or more cars → at least 3 cars
    2-4 chairs → between 2 and 4 chairs
    twenty one dogs → exactly 21 dogs
    1,000 birds → exactly 1000 birds
    at least 30% sky → sky, size at least 30 percent
    half sky half water → sky 50% and water 50%
    as much sky as possible → as much as possible sky
    dog in the left or right third → dog in the left third or in the right third
    dome or bowl shading → dome shading or bowl shading
    dog left or right of cat → dog left of cat or right of cat
    dog above and touching table → dog on table
    some sky which is close to trees in upper corner, size at least 20% → (sky, size at least 20%) close to (trees in upper corner)
    """,  # noqa: E501
)
def test_two_spellings_mean_the_same(ontology, text, same):
    assert ontology.read(text).tree == ontology.read(same).tree


@pytest.mark.parametrize(
    "text",
    [
        "red or blue bus in the left half",
        "person above horse and not touching it",
        "dog not on couch",
        "exactly 2 people in white",
        "dog and no person and taken in 2019",
    ],
)
def test_plain_english_is_its_own_reading(reading, text):
    assert reading(text) == text

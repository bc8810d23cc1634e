import pytest

from ontology.errors import QueryError
from tests.ontology.tables import table


@pytest.fixture
def refusal(ontology):
    def refuse(text):
        with pytest.raises(QueryError) as caught:
            ontology.read(text)
        return caught.value

    return refuse


@table(
    "marked, advice",
    """
    dog and ^xqzzvk → not a word
    ^Xqzzvk and dog → not a word
    "^xqzzvk" → not a word
    ^(dog and cat → never closed
    dog^) → closes no bracket
    red ^"bus → never closed
    dog and^ → must follow “and”
    ^or dog → cannot begin
    dog ^near → each side
    dog ^touching it → earlier relation
    ^at least dogs → needs a number
    ^3 → something to count
    dog, size at least ^250% → 0% to 100%
    ^between 5 and 2 dogs → between 2 and 5
    ^2.5 dogs → whole number
    ^RGB(0,0,900) → 0 to 255
    rating:^6 → 0 to 5
    ^box(0.5,0,0.2,1) → left, top, right and bottom
    dog ^folder: → needs a value
    ^2019-02-30 → not a date
    taken in ^3000 → not a date
    ^xxx → not a word
    ^February 30 → not a date
    ^from 2020 to 2019 → wrong way round
    ^like:dog → number of a photo
    ^weight:2 → after an example
    ^https://example.com/dog.jpg → web address
    ^all my photos → Say what to look for
    """,
)
def test_an_error_points_at_its_place_and_says_what_to_do(refusal, marked, advice):
    error = refusal(marked.replace("^", ""))
    assert advice in error.message
    assert error.position == marked.index("^")


@table(
    "text, suggestion",
    """
    elxxxant → elephant
    priya → keyword:priya
    foldr:Rome → folder:
    like:1 by:smell → by:colour
    01/02/2020 → 2020-02-01
    01/02/2020 → 2020-01-02
    """,
)
def test_an_error_suggests_a_fix(refusal, text, suggestion):
    assert suggestion in refusal(text).suggestions


def test_the_limits_are_exact(ontology, refusal):
    dog = ontology.read("dog").tree
    assert ontology.read("dog".ljust(2000)).tree == dog
    assert "2,000" in refusal("dog".ljust(2001)).message
    assert ontology.read("(" * 32 + "dog" + ")" * 32).tree == dog
    assert "32" in refusal("(" * 33 + "dog" + ")" * 33).message
    assert "32" in refusal("not " * 33 + "dog").message


def test_a_short_query_cannot_stand_for_a_huge_one(refusal):
    doubling = "(" * 20 + "dog" + " near a cat or on the grass)" * 20
    assert "Simplify" in refusal(doubling).message

from itertools import islice

import pytest

from ontology.language import completion
from tests.ontology.tables import table


@pytest.fixture
def completed(ontology):
    """The queries that the first few offers would make. An underscore stands for a space."""

    def complete(text, lang="en"):
        text = text.replace("_", " ")
        return [text[: x.start] + x.text for x in islice(ontology.complete(text, lang), 10)]

    return complete


@table(
    "text, offered",
    """
    eleph → elephant
    red bu → red bus
    teddy b → teddy bear
    dog_ → dog and
    dog_ → dog in the left half
    dog cl → dog close to
    dog and_ → dog and person
    (dog or ca → (dog or cat
    at least 2_ → at least 2 dog
    fold → folder:
    """,
)
def test_what_can_come_next_is_offered(completed, text, offered):
    assert offered in completed(text)


@table(
    "text, refused",
    """
    an → and
    dog and an → dog and and
    dog with_ → dog with and
    dog with an → dog with and
    dog above clo → dog above close to
    """,
)
def test_what_cannot_is_not(completed, text, refused):
    assert completed(text)
    assert refused not in completed(text)


@pytest.mark.parametrize(
    "opening", ["", "((", 'text:"a, (b" and ', "(person above horse and touching it) or "]
)
@pytest.mark.parametrize("ending", ["red bu", "dog ", "dog with ", "(cat or dog) an"])
def test_a_long_query_is_completed_as_its_end_would_be(completed, opening, ending):
    long = opening * 12 + "cat and " * 150 + opening * 3
    assert completed(long + ending) == [long + offer for offer in completed(ending)]


def test_only_the_end_of_a_long_query_is_read(completed, monkeypatch):
    lengths, read = [], completion.read
    monkeypatch.setattr(
        completion, "read", lambda text, *rest: lengths.append(len(text)) or read(text, *rest)
    )
    assert completed("red or blue bus or " * 100 + "a")
    assert max(lengths) < 2 * completion.CONTEXT


def test_everyday_words_come_first(completed):
    assert completed("do")[0] == "dog"


def test_offers_are_in_the_language_of_the_query(completed):
    assert "perro" in completed("per", "es")
    assert "perro y" in completed("perro ", "es")


@pytest.mark.parametrize("text", ["folder:do", 'text:"the do', "xqzzvk do"])
def test_nothing_is_offered_inside_a_value_or_after_an_error(completed, text):
    assert completed(text) == []

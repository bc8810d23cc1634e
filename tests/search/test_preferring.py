"""What is only preferred changes the order of the results, and not which they are."""

import numpy as np
import pytest

from cbir.search import search
from cbir.search.ranking import DEFAULT_CUTOFF
from cbir.search.scoring.preferring import KEPT
from indexer.vision import phrases
from indexer.vision.arrays import unit
from indexer.vision.evidence import SPACES
from tests.library import add_photo, region


@pytest.fixture(autouse=True)
def giraffes(db):
    eating = unit(phrases.soft_probe("giraffe eating leaves").weights)
    for name, label, belief, vector in [
        ("resting", "giraffe", 0.99, -eating),
        ("eating", "giraffe", 0.8, eating),
        ("distant", "giraffe", 0.45, -eating),
        ("doubtful", "giraffe", 0.2, eating),
        ("cow", "cow", 0.99, eating),
    ]:
        add_photo(name, region(f"object:{label}", p=belief), vectors={SPACES["content"]: vector})


def names(query, **options):
    return [hit.photo.name for hit in search(query, **options).hits]


def test_the_best_described_come_first_and_none_is_lost():
    assert names("giraffe") == ["resting", "eating", "distant"]
    assert names("giraffe eating leaves") == ["eating", "resting", "distant"]
    assert names("giraffe eating leaves", near_misses=True) == ["doubtful"]
    assert np.float32(DEFAULT_CUTOFF) == KEPT


def test_the_reading_scores_as_the_words_did_and_as_it_is_explained():
    answer = search("giraffe eating leaves", explain=True)
    scores = [hit.score for hit in answer.hits]
    assert [hit.score for hit in search(answer.reading).hits] == scores
    assert [hit.explanation.value for hit in answer.hits] == pytest.approx(scores, abs=1e-3)


def test_the_closest_can_be_kept_by_a_suggested_query_or_a_stricter_cut_off():
    suggested = search("giraffe eating leaves").notes[-1].split("`")[1]
    assert names(suggested) == names("giraffe eating leaves", min_score=0.6) == ["eating"]


def test_alone_it_orders_every_photo():
    assert names('prefer:"giraffe eating leaves"')[3:] == ["resting", "distant"]


def test_none_is_lost_where_likeness_is_estimated(monkeypatch):
    monkeypatch.setattr("cbir.search.likeness.scanning.EXACT_UP_TO", 0)
    monkeypatch.setattr("cbir.search.likeness.scanning.RESCORED", 1)
    assert names("giraffe eating leaves") == ["eating", "resting", "distant"]


def test_there_may_be_nothing_to_order():
    assert names("sleeping zebra") == []


def test_a_detail_that_is_seen_comes_first_and_is_not_required():
    fenced = region("object:giraffe", p=0.9), region("imagenet:n03930313", p=0.7)
    unlike = -unit(phrases.soft_probe("giraffe behind a fence").weights)
    add_photo("fenced", *fenced, vectors={SPACES["content"]: unlike})
    answer = search("giraffe behind a fence")
    assert answer.count == 4
    assert answer.hits[0].photo.name == names(answer.reading)[0] == "fenced"
    assert "*" not in answer.notes[-1]
    assert names("giraffe and fence") == ["fenced"]

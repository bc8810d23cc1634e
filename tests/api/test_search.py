import gc
from datetime import UTC, datetime

import pytest

from cbir.api.serializers import AnswerSerializer, HitSerializer, PhotoSerializer
from cbir.search.answers import Hit
from tests.library import add_photo, region

SEARCH = "/api/v1/search/"


def names(answer):
    return [hit["name"] for hit in answer["results"]]


@pytest.fixture
def library(db):
    taken = datetime(2019, 7, 31, 18, 5, tzinfo=UTC)
    add_photo("alone.jpg", region("object:dog", (0.25, 0.25, 0.5, 0.75), 0.99), taken=taken)
    add_photo("walk.jpg", region("object:dog", p=0.9), region("object:person"), studied=False)
    add_photo("blur.jpg", region("object:dog", p=0.3), taken=taken.replace(year=2021))
    add_photo("cat.jpg", region("object:cat"))


def test_a_result_has_its_photo_score_and_regions(viewer, library):
    answer = viewer.get(SEARCH, {"q": "dogs and no people"}).json()

    (hit,) = answer["results"]
    assert (answer["count"], answer["next"]) == (1, None)
    assert len(answer["parts"]) == 2
    assert hit["name"] == "alone.jpg"
    assert hit["path"].endswith("photos/alone.jpg")
    assert (hit["width"], hit["height"], hit["taken"]) == (640, 480, "2019-07-31T18:05:00")
    assert hit["score"] > 0.9
    assert hit["provisional"] is False
    assert hit["thumbnail"].startswith(f"http://testserver/api/v1/photos/{hit['id']}/thumbnail/")
    assert [(r["label"], r["box"]) for r in hit["regions"]] == [("dog", [0.25, 0.25, 0.5, 0.75])]


def test_a_photo_is_provisional_until_studied(viewer, library):
    results = viewer.get(SEARCH, {"q": "dog"}).json()["results"]
    assert [hit["provisional"] for hit in results] == [False, True]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_score": 0}, ["alone.jpg", "walk.jpg", "blur.jpg", "cat.jpg"]),
        ({"min_score": 0.95}, ["alone.jpg"]),
        ({"min_score": 0.2, "sort": "newest"}, ["blur.jpg", "alone.jpg", "walk.jpg"]),
        ({"near_misses": "true"}, ["blur.jpg"]),
        ({"limit": 1, "offset": 1}, ["walk.jpg"]),
        ({"limit": "", "offset": "", "min_score": "", "lang": ""}, ["alone.jpg", "walk.jpg"]),
    ],
)
def test_options_reach_the_search(viewer, library, options, expected):
    assert names(viewer.get(SEARCH, {"q": "dog", **options}).json()) == expected


def test_next_keeps_the_options_and_ends(viewer, library):
    page, found = viewer.get(SEARCH, {"q": "dog", "min_score": 0, "limit": 1}).json(), []
    while found.extend(names(page)) or page["next"]:
        page = viewer.get(page["next"]).json()
    assert found == ["alone.jpg", "walk.jpg", "blur.jpg", "cat.jpg"]


def test_no_query_lists_every_photo_newest_first(viewer, library):
    answer = viewer.get(SEARCH).json()
    assert answer["count"] == 4
    assert names(answer)[:2] == ["blur.jpg", "alone.jpg"]


def test_explanations_and_facets_come_on_request(viewer, library):
    plain = viewer.get(SEARCH, {"q": "dog and no cat"}).json()
    full = viewer.get(SEARCH, {"q": "dog and no cat", "explain": True, "facets": True}).json()

    assert (plain["facets"], plain["results"][0]["explanation"]) == ([], None)
    assert {"group": "things", "query": "person", "count": 1} in full["facets"]
    assert len(full["results"][0]["explanation"]["children"]) == 2


def test_a_browser_in_any_language_can_search_in_english(viewer, library):
    for languages in "de-DE,de;q=0.9", "tlh", "*", "", "x" * 500:
        answer = viewer.get(SEARCH, {"q": "dog"}, HTTP_ACCEPT_LANGUAGE=languages).json()
        assert answer["count"] == 2


def test_a_post_without_images_is_a_search(viewer, library):
    assert names(viewer.post(SEARCH, {"q": "cat"}, "multipart").json()) == ["cat.jpg"]
    assert names(viewer.post(SEARCH, {"q": "cat"}, "json").json()) == ["cat.jpg"]
    assert names(viewer.post(f"{SEARCH}?limit=1", {"q": "dog"}).json()) == ["alone.jpg"]


def test_a_search_writes_nothing_and_makes_no_query_for_each_result(
    viewer, db, django_assert_max_num_queries
):
    for number in range(30):
        add_photo(f"{number}.jpg", region("object:dog"))
    viewer.get(SEARCH, {"q": "dog"})

    with django_assert_max_num_queries(6) as queries:
        assert viewer.get(SEARCH, {"q": "dog"}).json()["count"] == 30
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_the_overview_offers_queries_that_have_results(viewer, library):
    facets = viewer.get("/api/v1/overview/").json()["facets"]

    assert facets[0]["query"] == "dog"
    for facet in facets:
        assert "/thumbnail/" in facet["cover"]
        assert viewer.get(SEARCH, {"q": facet["query"]}).json()["count"] == facet["count"]


def test_a_result_has_the_declared_fields_and_agrees_with_its_photo(viewer, library):
    answer = viewer.get(SEARCH, {"q": "dog"}).json()
    hit = answer["results"][0]
    photo = viewer.get(f"/api/v1/photos/{hit['id']}/").json()

    assert list(answer) == list(AnswerSerializer().fields)
    assert list(hit) == list(HitSerializer().fields)
    assert all(hit[name] == photo[name] for name in PhotoSerializer().fields)


def test_an_answer_is_freed_without_waiting_for_the_collector(viewer, library):
    gc.collect()
    gc.disable()
    try:
        assert viewer.get(SEARCH, {"q": "dog"}).json()["results"]
        assert not [each for each in gc.get_objects() if type(each) is Hit]
    finally:
        gc.enable()

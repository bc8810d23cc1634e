"""Sentences find the photos that the manual says they find."""

from datetime import UTC, datetime

import pytest

from cbir.search import matching_ids, overview, photo_counts, search, sightings
from cbir.words.store import current_ontology
from ontology.errors import QueryError
from tests.library import add_photo, region

LEFT, RIGHT = (0.05, 0.4, 0.3, 0.7), (0.7, 0.4, 0.95, 0.7)
TOP, BOTTOM = (0, 0, 1, 0.45), (0, 0.55, 1, 1)


@pytest.fixture
def library(db, either_way):
    def dog(box):
        return region("object:dog", box)

    photos = {
        "dog": [dog(LEFT)],
        "walk": [dog(RIGHT), region("object:person", (0.45, 0.1, 0.69, 0.9))],
        "pack": [dog(LEFT), dog(RIGHT), region("imagenet:n02099601", LEFT)],
        "red bus": [region("object:bus", LEFT, colour=(200, 20, 20), red=0.9)],
        "red car": [region("object:bus", LEFT, white=0.9), region("object:car", RIGHT, red=0.9)],
        "rider": [
            region("object:person", (0.4, 0.1, 0.6, 0.6)),
            region("object:horse", (0.2, 0.4, 0.8, 0.9)),
        ],
        "sea": [region("stuff:sky", TOP, blue=0.9), region("stuff:water", BOTTOM)],
        "island": [
            region("stuff:water", (0, 0, 1, 1)),
            region("stuff:rock", (0.4, 0.4, 0.6, 0.6)),
            region("stuff:sky", (0, 0, 0.3, 0.1)),
        ],
        "flamingo": [region("imagenet:n02007558", LEFT), region("object:bird", LEFT, p=0.2)],
        "van": [region("object:car", LEFT), region("object:truck", LEFT, p=0.9)],
    }
    ids = {name: add_photo(f"Zürich/{name}.jpg", *regions) for name, regions in photos.items()}
    ids["exit"] = add_photo(
        "2019/exit.jpg",
        scores={"scene:kitchen": 0.9, "measure:brightness": 0.3},
        text="Fire\nEXIT",
        studied=False,
        taken=datetime(2019, 6, 30, 23, tzinfo=UTC),
        rating=4,
        camera="Canon EOS",
        keywords=["Été"],
        width=300,
        height=400,
    )
    return ids


def names(query, **options):
    return {hit.photo.name.removesuffix(".jpg") for hit in search(query, **options).hits}


@pytest.mark.parametrize(
    ("query", "expected"),
    {
        "dog": {"dog", "walk", "pack"},
        "dog and no people": {"dog", "pack"},
        "exactly 2 dogs": {"pack"},
        "exactly 2 animals": {"pack"},
        "at least 3 dogs": set(),
        "dog in the right half": {"walk", "pack"},
        "dog not in the right half": {"dog", "pack"},
        "red bus": {"red bus"},
        "red or white bus": {"red bus", "red car"},
        "#c81414 bus": {"red bus"},
        "bus xor car": {"red bus", "van"},
        "vehicle": {"red bus", "red car", "van"},
        "bird in the left half": {"flamingo"},
        "exactly 1 animal": {"dog", "walk", "rider", "flamingo"},
        "exactly 1 vehicle": {"red bus", "van"},
        "vehicle next to vehicle": set(),
        "car near truck": set(),
        "flamingo in the left half": {"flamingo"},
        "dog close to person": {"walk"},
        "dog left of dog": {"pack"},
        "dog far from dog": {"pack"},
        "dog similar size as dog": {"pack"},
        "animal close to dog": set(),
        "person above horse and touching it": {"rider"},
        "horse above person": set(),
        "rider": {"rider"},
        "sky above water, size at least 30%": {"sea"},
        "a lot of sky": {"sea"},
        "a little sky": {"island"},
        "rock surrounded by water": {"island"},
        "rock inside water": {"island"},
        "water inside rock": set(),
        "largest region blue": {"sea"},
        "kitchen": {"exit"},
        "brightness between 20% and 40%": {"exit"},
        "taken in June 2019": {"exit"},
        "taken in July": set(),
        "taken before 2019": set(),
        'text:"fire exit"': {"exit"},
        "keyword:ete and camera:canon and rating:4": {"exit"},
        "portrait format": {"exit"},
        "folder:zurich and name:RED": {"red bus", "red car"},
    }.items(),
)
def test_query(library, query, expected):
    assert names(query) == expected


def test_with_no_cut_off_all_are_ranked_but_a_filter_still_filters(library):
    assert search("dog", min_score=0).count == len(library)
    assert names("dog and taken in 2019", min_score=0) == {"exit"}


def test_a_relation_and_its_converse_rank_alike_to_the_last_photo(library):
    assert matching_ids("dog left of person", min_score=0) == matching_ids(
        "person right of dog", min_score=0
    )


def test_a_query_that_runs_out_of_time_is_refused(library, monkeypatch):
    monkeypatch.setattr("cbir.search.scoring.scorer.MOST_SECONDS", -1)
    with pytest.raises(QueryError, match="too long"):
        search("dog near dog near dog")


def test_a_thing_that_is_known_to_be_there_counts_as_one_though_it_has_no_region(library):
    add_photo("known.jpg", scores={"object:cow": 0.99})
    assert names("exactly 1 cow") == {"known"}
    assert "known" not in names("exactly 0 cows")


def test_near_misses_are_those_just_under_the_cut_off(library):
    add_photo("doubtful.jpg", region("object:dog", p=0.2))
    assert names("dog", near_misses=True) == {"doubtful"}


def test_an_empty_query_lists_everything_newest_first(library):
    assert matching_ids("")[0] == library["exit"]
    assert search(" ").count == len(library)


def test_a_photo_is_provisional_until_studied(library):
    assert [hit.provisional for hit in search("kitchen or rider").hits] == [True, False]


def test_a_result_shows_both_ends_of_its_relation_and_why(library):
    (hit,) = search("dog close to person and no horse", explain=True).hits
    assert {found.label for found in hit.regions} == {"dog", "person"}
    relation, absence = hit.explanation.children
    assert hit.explanation.value == pytest.approx(hit.score, abs=1e-3)
    assert [(part.description, part.seen) for part in relation.children] == [
        ("dog", True),
        ("close to person", False),
    ]
    assert absence.value > 0.99


def test_one_photo_can_be_explained_though_it_does_not_match(library):
    (hit,) = search("red bus", only=library["red car"], explain=True).hits
    assert [part.value > 0.5 for part in hit.explanation.children] == [True, False]


def test_counting_what_has_no_regions_is_noted(library):
    answer = search("2 kitchens")
    assert answer.count == 1
    assert "cannot be counted" in answer.notes[-1]


def test_a_count_past_what_is_kept_is_noted(library):
    assert search("at least 25 people").notes == ["Counting stops at 20 of one kind in a photo."]
    assert search("at least 12 people").notes == []


def test_a_speck_is_less_surely_red_than_a_large_thing(db):
    add_photo("speck.jpg", region("object:car", (0.5, 0.5, 0.54, 0.54), red=0.95))
    add_photo("large.jpg", region("object:car", LEFT, red=0.85))
    assert [hit.photo.name for hit in search("red car").hits] == ["large.jpg", "speck.jpg"]
    assert search("non-red car", min_score=0.2).count == 0


def test_relying_on_a_fine_class_in_passing_is_noted(library):
    for query in ("person near a hat", "person and no hat"):
        assert "“hat” is often missed" in search(query).notes[-1]
    assert search("flamingo").notes == search("person with a dog").notes == []


def test_an_empty_answer_names_the_word_that_is_often_missed(library):
    assert "“cabinet” is often missed" in search("kitchen and cabinets").notes[-1]


def test_facets_narrow_the_results(library):
    facets = {facet.query: facet.count for facet in search("dog or kitchen", facets=True).facets}
    assert facets | {"dog": 3, "person": 1, "kitchen": 1, "taken in 2019": 1} == facets
    assert "bus" not in facets


def test_everything_in_the_overview_has_results(library):
    facets = overview()
    assert {facet.group for facet in facets} == {"things", "scenery", "scenes", "examples"}
    for facet in facets:
        found = matching_ids(facet.query)
        assert len(found) == facet.count
        assert facet.cover in found


def test_words_are_counted_and_a_photo_lists_what_it_shows(library):
    assert photo_counts([current_ontology().concept("dog")]) == {"dog": 3}
    assert {(s.word, len(s.boxes)) for s in sightings(library["walk"])} == {
        ("dog", 1),
        ("person", 1),
    }


@pytest.mark.parametrize("query", ["red dog near sky", "2 dogs", "name:a", "taken in 2019", ""])
def test_an_empty_library_answers_with_nothing(db, query):
    assert search(query, facets=True, explain=True).count == 0
    assert overview() == []

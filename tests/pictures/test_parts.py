"""The same object and the same shape, through the API."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from skimage import data

from cbir.search.likeness import matching
from ontology.tree import Aspect
from tests.pictures.asking import add_picture, mirrored, sample


def test_a_print_is_found_where_it_hangs_with_the_parts_that_correspond(ask, ids, tmp_path):
    wall = sample("coffee")
    wall.paste(sample("astronaut").resize((200, 200)), (360, 40))
    hung = add_picture(tmp_path / "wall.jpg", wall)

    hits = ask.hits(f"like:{ids['astronaut']} by:object")
    drawn = ask.get(f"photos/{hung}/correspondences", example=ids["astronaut"], by="object")

    assert list(hits) == ["astronaut", "wall"]
    assert hits["wall"]["regions"][0]["box"] == pytest.approx([0.6, 0.1, 0.93, 0.6], abs=0.1)
    here, there = (np.array([x[side][:2] for x in drawn["pairs"]]) for side in ("example", "photo"))
    assert len(here) > 8
    assert there == pytest.approx((here * 200 + (360, 40)) / (600, 400), abs=0.02)


def test_only_the_boxed_part_of_the_example_is_sought(ask, ids):
    wall = sample("coffee")
    wall.paste(sample("astronaut").resize((200, 200)), (360, 40))
    upload, region = ask.upload(wall), "0.6,0.1,0.93,0.6"

    assert sorted(ask(f"like:{upload} by:object")) == ["astronaut", "coffee"]
    assert ask(f"like:{upload} region:{region} by:object") == ["astronaut"]
    path = f"photos/{ids['astronaut']}/correspondences"
    pairs = ask.get(path, example=upload, by="object", region=region)["pairs"]
    assert min(pair["example"][0] for pair in pairs) >= 0.6


def test_a_shape_is_found_whatever_its_colours_and_direction(ask, ids, tmp_path):
    horse = Image.fromarray(data.horse()).convert("L")
    other = ImageOps.colorize(mirrored(horse).rotate(15, fillcolor=255), "gold", "navy")
    add_picture(tmp_path / "horse.png", other)
    ImageDraw.Draw(star := Image.new("L", horse.size, 255)).regular_polygon(
        (200, 160, 140), 5, 0, 0
    )
    add_picture(tmp_path / "pentagon.png", star)

    hits = ask.hits(f"like:{ask.upload(horse)} by:shape")

    assert list(hits) == ["horse"]
    assert hits["horse"]["regions"][0]["label"] == "same shape"


def test_the_shortlist_is_drawn_from_the_photos_that_the_rest_allows(
    ask, ids, tmp_path, monkeypatch
):
    monkeypatch.setitem(matching.COMPARISONS, Aspect.OBJECT, 1)
    add_picture(tmp_path / "detail.jpg", sample("coffee").crop((100, 0, 500, 300)), rating=5)
    query = f"like:{ids['coffee']} by:object"

    alone, filtered = ask.answer(query, explain=True), ask.answer(f"{query} and rated 5 stars")

    assert [hit["name"] for hit in alone["results"]] == ["coffee.png"]
    assert "that look most like the example" in alone["notes"][0]
    assert ([hit["name"] for hit in filtered["results"]], filtered["notes"]) == (["detail.jpg"], [])


def test_a_search_compares_parts_only_a_few_times(ask, ids):
    terms = [f"like:{ids['coffee']} by:{aspect}" for aspect in ["object"] * 4 + ["shape"]]
    assert ask(" or ".join(terms[:4])) == ["coffee"]
    assert "up to 4 times" in ask.get("search", 400, q=" or ".join(terms))["detail"]

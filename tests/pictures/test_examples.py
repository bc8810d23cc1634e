"""Asking with whole pictures, with regions of them, and with sketches."""

import io
from datetime import UTC, datetime

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageFilter

from tests.library import region
from tests.pictures.asking import add_like, add_picture, direction, mirrored, sample


def test_an_upload_finds_its_like_and_nothing_else_and_stays_out_of_the_library(ask, ids):
    upload = ask.upload(mirrored(sample("cat")).rotate(10))
    assert ask(f"like:{upload}") == ["cat"]
    assert len(ask(f"like:{upload}", min_score=0)) == ask.get("status")["photos"] == len(ids)


def test_an_example_combines_with_a_sentence(ask):
    then, now = (datetime(year, 6, 1, tzinfo=UTC) for year in (2019, 2024))
    example = add_like("example", direction(0), taken=now)
    add_like("wanted", 2 * direction(0) + direction(1), taken=then)
    add_like("peopled", 2 * direction(0) + direction(2), region("object:person"), taken=then)
    add_like("different", direction(3), taken=then)
    assert ask(f"like:{example} and no people, taken in 2019") == ["wanted"]


def test_the_weightier_example_counts_for_more(ask, ids):
    both = "like:{cat} weight:{0} like:{rocket} weight:{1}"
    assert ask(both.format(1.5, 1, **ids)) == ["cat", "rocket"]
    assert ask(both.format(1, 1.5, **ids)) == ["rocket", "cat"]


def test_an_unwanted_example_takes_its_like_out_of_the_results(ask):
    dog, snow, beach = map(direction, range(3))
    example = add_like("dog", dog)
    unwanted = add_like("in snow", dog + snow, region("object:dog"))
    add_like("in snow again", dog + snow + direction(3) / 2, region("object:dog"))
    add_like("on a beach", dog + beach, region("object:dog"))

    assert len(ask(f"like:{example}")) == 4
    assert ask(f"like:{example} unlike:{unwanted}") == ["dog", "on a beach"]
    assert ask(f"dog and unlike:{unwanted}") == ["on a beach"]


def test_colour_texture_and_layout_each_look_at_their_own_aspect(ask, ids, tmp_path):
    coffee = sample("coffee")
    tiles = np.asarray(coffee).reshape(4, 100, 6, 100, 3)[::-1, :, [3, 5, 0, 4, 1, 2]]
    shuffled = Image.fromarray(tiles.reshape(400, 600, 3)).filter(ImageFilter.GaussianBlur(4))
    add_picture(tmp_path / "shuffled.png", shuffled)
    add_picture(tmp_path / "grey.png", ImageChops.offset(coffee.convert("L"), 300, 0))
    add_picture(tmp_path / "blurred.png", coffee.filter(ImageFilter.GaussianBlur(15)))
    found = {by: ask(f"like:{ids['coffee']} by:{by}") for by in ("colour", "texture", "layout")}

    assert "shuffled" in found["colour"] and "grey" not in found["colour"]
    assert "grey" in found["texture"] and "blurred" not in found["texture"]
    assert found["layout"] == ["coffee", "blurred"]


def test_a_clicked_region_is_found_and_shown(ask, ids):
    offered = ask.get(f"examples/{ids['motorcycle']}/regions")["regions"]
    assert "motorcycle" in [each["label"] for each in offered]
    box = offered[-1]["box"]

    best, *_ = ask.hits(f"like:{ids['motorcycle']} region:{','.join(map(str, box))}").values()

    assert best["name"] == "motorcycle.png"
    assert best["regions"][0]["box"] == pytest.approx(box, abs=0.002)


def test_a_box_drawn_on_an_upload_finds_what_is_in_the_box(ask, ids):
    pair = Image.new("RGB", (900, 300))
    pair.paste(sample("cat"))
    pair.paste(sample("motorcycle").resize((450, 300)), (450, 0))
    upload = ask.upload(pair)
    assert ask(f"like:{upload} region:0,0,0.5,1")[0] == "cat"
    assert ask(f"like:{upload} region:0.55,0.1,1,0.95")[0] == "motorcycle"


@pytest.mark.parametrize("quality", ["content", "colour", "texture", "shape", "position"])
def test_the_emphasis_says_which_quality_of_a_region_counts(ask, quality):
    def thing(content=0, colour=(20, 40, 220), texture="smooth", shape=(0.3, 0.05), position=0.7):
        centre, reach = np.full(2, position), np.array(shape)
        box = (*(centre - reach), *(centre + reach))
        label, row = region("object:vase", box, colour=colour, **{texture: 1})
        row["embedding"][content] = 127
        return label, row

    own = {
        "content": 1,
        "colour": (220, 20, 20),
        "texture": "stripy",
        "shape": (0.1, 0.25),
        "position": 0.3,
    }
    example = add_like("example", direction(0), thing(**own))
    for name, value in own.items():
        add_like(name, direction(0), thing(**{name: value}))

    emphasis = ",".join(f"{name}={int(name == quality)}" for name in own)
    found = ask(f"like:{example} region:0.2,0.05,0.4,0.55 emphasis:{emphasis}")
    assert sorted(found) == sorted(["example", quality])


def painted(**strokes):
    sketch = Image.new("RGBA", (400, 300))
    for colour, box in strokes.items():
        sketch.paste(colour, box)
    return sketch


def test_a_sketch_finds_its_colours_in_their_places_and_leaves_bare_canvas_free(ask, tmp_path):
    top, bottom = (0, 0, 400, 150), (0, 150, 400, 300)
    add_picture(tmp_path / "meadow.png", painted(skyblue=top, green=bottom))
    add_picture(tmp_path / "desert.png", painted(skyblue=top, orange=bottom))
    add_picture(tmp_path / "pool.png", painted(green=top, skyblue=bottom))

    sky = ask.upload(painted(lightskyblue=(20, 10, 380, 120)))
    land = ask.upload(painted(lightskyblue=(20, 10, 380, 120), forestgreen=(50, 200, 300, 290)))

    assert sorted(ask(f"like:{sky} by:layout")) == ["desert", "meadow"]
    assert ask(f"like:{land} by:layout") == ["meadow"]
    shown = Image.open(io.BytesIO(ask.client.get(f"/api/v1/examples/{sky}/thumbnail/").content))
    assert (shown.getpixel((200, 50)), shown.getpixel((200, 200))[3]) == ((135, 206, 250, 255), 0)


def test_a_sketch_combines_with_labelled_boxes_and_ranges(ask, ids):
    night = ask.upload(painted(black=(0, 0, 400, 300)))
    assert ask(f"like:{night} by:layout and brightness at most 15%") == ["stars"]
    assert ask("person in box(0.1,0.1,0.8,0.9) and saturation at least 10%") == ["astronaut"]
    assert ask("person in box(0.1,0.1,0.8,0.9) and saturation at most 2%") == ["cameraman"]


def test_what_cannot_be_asked_is_refused_with_its_cause(ask, ids):
    for query, cause in {
        "like:99999": "no searchable photo 99999",
        "like:u0123456789abcdef0123": "has expired",
        f"like:{ids['cat']} weight:0": "weight of 0",
        f"like:{ask.upload(painted())} by:layout": "Nothing is painted",
    }.items():
        assert cause in ask.get("search", 400, q=query)["detail"]


def test_one_example_reaches_the_rest_of_its_kind_through_its_neighbours(ask):
    kind, backdrop = direction(0), direction(1)
    example = add_like("example", kind + backdrop)
    for i in range(4):
        add_like(f"kin {i}", kind + 0.7 * direction(10 + i))
    add_like("distant kin", kind + 1.9 * direction(2))
    add_like("same backdrop", backdrop + 1.8 * direction(3))

    found = ask(f"like:{example}", min_score=0)

    assert (found[0], found[-2:]) == ("example", ["distant kin", "same backdrop"])

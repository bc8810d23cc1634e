import pytest

from indexer.vision import regions
from indexer.vision.evidence import COLOURS
from tests.regions.drawing import DISC, box, painted, traits, words

BUS = box(30, 30, 130, 90)


def bus(paint):
    """Less than a third of it is paint."""
    windows, underside, trim = box(60, 30, 95, 90), box(95, 30, 115, 90), box(115, 30, 130, 90)
    layers = (BUS, paint), (windows, "#191c20"), (underside, "#6e6e70"), (trim, "#ebebeb")
    return painted(*layers)


@pytest.mark.parametrize(
    ("paint", "name"),
    [
        *((name, name) for name in COLOURS if name != "brown"),  # that of CSS is a red
        ("navy", "blue"),
        ("#1c2340", "blue"),
        ("skyblue", "blue"),
        ("maroon", "red"),
        ("olive", "green"),
        ("sienna", "brown"),  # a chestnut horse
        ("#b4b9c3", "white"),  # in shadow
    ],
)
def test_a_plain_colour_has_one_name(paint, name):
    assert words(painted((DISC, paint), background="tan"), DISC, COLOURS) == {name}


def test_a_bus_is_called_by_its_paint():
    found = traits(bus("#c81e23"), BUS)
    assert found["red"] > 0.85
    assert max(found[name] for name in COLOURS if name != "red") < 0.5


def test_its_typical_colour_is_the_paint_and_not_a_blend():
    (region,) = regions.Describer(bus("#c81e23"), BUS)(BUS[None])
    assert region["colour"] == pytest.approx([200, 30, 35], abs=5)


def test_background_caught_in_a_mask_counts_less_than_a_marking():
    dog = box(30, 30, 115, 90)
    on_grass = painted((dog, "white"), background="#4b8232")
    in_green_coat = painted((BUS, "#4b8232"), (dog, "white"))
    assert traits(on_grass, BUS)["green"] < 0.5 < traits(in_green_coat, BUS)["green"]


@pytest.mark.parametrize(
    ("paint", "expected"),
    [
        ("#ffd700", {"bright", "vivid"}),
        ("#f5dce1", {"bright", "pale"}),
        ("#1e2332", {"dark"}),
        ("#787878", set()),
    ],
)
def test_tones(paint, expected):
    assert words(painted((DISC, paint)), DISC, ("bright", "dark", "pale", "vivid")) == expected

"""A known word that is often missed beside another subject orders its photos, and vetoes none."""

from tests.ontology.tables import table


@table(
    "text, meaning, detail",
    """
    pizza on a plate → pizza and prefer:"pizza on a *plate*" → plate
    train at the station → train and prefer:"train at the *station*" → station
    kitchen with white cabinets → kitchen and prefer:"kitchen with white *cabinets*" → cabinets
    man wearing a hat → person and prefer:"man wearing a *hat*" → hat
    hombre con sombrero → person and prefer:"man with *hat*" → hat
    sheep behind a fence → sheep and prefer:"sheep behind a *fence*" → fence
    pizza with mushrooms → pizza and prefer:"pizza with *mushrooms*" → mushrooms
    2 cakes with candles → exactly 2 cakes and prefer:"cakes with *candles*" → candles
    laptop on a desk, no people → laptop and no person and prefer:"laptop on a *desk*" → desk
    """,
)
def test_a_detail_only_orders(reading, notes, text, meaning, detail):
    assert reading(text) == reading(meaning) == meaning
    assert f"“{detail}” cannot be seen reliably, so no photo is left out" in notes(text)
    assert "“close to”" not in notes(text)


@table(
    "text, meaning",
    """
    pizza and plate → pizza and plate
    pizza above plate → pizza above plate
    pizza on 2 plates → pizza and exactly 2 plates
    kitchen without cabinets → kitchen and no cabinet
    no pizza on a plate → no (pizza above plate and touching it)
    pizza not on a plate → pizza not on plate
    desk with a laptop → desk close to laptop
    dog in the kitchen → dog and kitchen
    man with an accordion → person close to accordion
    man in a suit → person close to suit
    lake with flamingos → lake and flamingo
    """,
)
def test_what_is_asked_for_outright_or_is_well_seen_is_required(reading, text, meaning):
    assert reading(text) == reading(meaning) == meaning


def test_a_detail_that_is_given_a_place_is_required(reading):
    read = reading("pizza on a plate on the left")
    assert "plate" in read and "left" in read and "prefer:" not in read

"""Asking with pictures."""

import re

from playwright.sync_api import expect

from tests.browser.visitor import (
    answer,
    asked,
    drag,
    expect_first,
    press,
    results,
    search_box,
    sheet,
)

DROP = """bytes => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped"));
    dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""
COPY = """bytes => navigator.clipboard.write([
    new ClipboardItem({"image/png": new Blob([new Uint8Array(bytes)], {type: "image/png"})}),
])"""


def test_a_dropped_photo_finds_itself(page, samples):
    page.goto("/words/")
    page.evaluate(DROP, list((samples / "rocket.jpg").read_bytes()))
    expect_first(page, "rocket.jpg")
    assert asked(page).startswith("like:u")


def test_a_pasted_photo_finds_itself(page, samples):
    page.goto("/")
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate(COPY, list((samples / "cat.png").read_bytes()))
    search_box(page).press("ControlOrMeta+v")
    expect(page).to_have_url(re.compile("like%3Au"))
    expect_first(page, "cat.png")


def test_dropping_something_else_says_why_not(visitor, page):
    visitor.expects_errors("400")
    page.goto("/")
    page.evaluate(DROP, list(b"a shopping list"))
    expect(page.get_by_role("alert")).to_be_visible()
    assert not asked(page)


def test_more_and_not_like_this_refine_the_search(page, ids):
    page.goto("/?q=cat+or+motorcycle")
    cat = page.locator(".tile", has=page.get_by_alt_text("cat.png"))
    cat.hover()
    press(cat, "Not like this")
    expect(results(page)).to_have_count(1)
    expect_first(page, "motorcycle.png")
    results(page).first.hover()
    press(page, "More like this")
    assert (
        asked(page)
        == f"(cat or motorcycle) and unlike:{ids['cat.png']} like:{ids['motorcycle.png']}"
    )


def test_a_part_of_an_example_is_weighted_and_the_address_keeps_it(page):
    page.goto("/compose/")
    press(page, "From the library")
    sheet(page).get_by_alt_text("motorcycle.png").click()
    answer(page, "Use these")
    press(page, "Choose a part")
    drag(page, sheet(page).locator(".box-editor"), (0.15, 0.15), (0.9, 0.9))
    answer(page, "Done")
    page.get_by_label("Weight").fill("2")
    page.get_by_role("slider", name="Colour", exact=True).fill("0.5")
    page.get_by_label("Words").fill("no cat")
    expect(page).to_have_url(re.compile(r"no\+cat.*weight%3A2\+region%3A0\.1.*colour%3D0\.5"))
    expect_first(page, "motorcycle.png")

    query = asked(page)
    page.reload()
    expect_first(page, "motorcycle.png")
    expect(page.get_by_label("Weight")).to_have_value("2")
    expect(page.get_by_label("Words")).to_have_value("no cat")
    assert asked(page) == query


def test_a_sketch_of_night_finds_the_stars(page):
    page.goto("/compose/")
    page.get_by_text("Sketch", exact=True).click()
    press(page, "Black")
    page.get_by_label("Brush").fill("200")
    for y in 0.25, 0.75:
        drag(page, page.locator("canvas"), (0.3, y), (0.98, y))
    expect_first(page, "stars.jpg")

    page.reload()
    expect(page.locator("#sketch-part")).to_have_attribute("open", "")
    opacity = (
        "x => document.querySelector('canvas').getContext('2d').getImageData(x, 90, 1, 1).data[3]"
    )
    page.wait_for_function(opacity, arg=400)
    assert page.evaluate(opacity, 5) == 0, "what was left bare is still bare"


def test_a_labelled_box_is_moved_with_the_keys(page):
    page.goto("/compose/?q=person+in+box(0.2,0.2,0.7,0.8)")
    expect_first(page, "astronaut.png")
    page.get_by_label("What the box holds").fill("cat")
    press(page, "Add a box")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Shift+ArrowDown")
    press(page, "Remove person")
    expect_first(page, "cat.png")
    assert asked(page) == "cat in box(0.37,0.35,0.67,0.67)"


def test_sliders_ask_for_a_range(page):
    page.goto("/compose/")
    page.get_by_text("Light and colour").click()
    page.get_by_label("Brightness, at most").fill("15")
    expect_first(page, "stars.jpg")
    page.get_by_role("link", name="Open as a search").click()
    expect(page.get_by_role("button", name="brightness at most 15%", exact=True)).to_be_visible()


def test_the_same_object_is_shown_with_its_corresponding_parts(page, ids):
    page.goto(f"/?photo={ids['coffee.png']}")
    page.get_by_role("link", name="The same object").click()
    results(page).filter(has=page.get_by_alt_text("onerror")).click()
    press(page, "Corresponding parts")
    expect(sheet(page).locator("line").nth(8)).to_be_attached()


def test_duplicates_are_grouped_largest_first(page):
    page.goto("/duplicates/")
    expect(page.get_by_text("Near copies", exact=True)).to_have_count(1)
    expect(page.locator(".copies strong")).to_contain_text(["600 × 400", "300 × 200"])

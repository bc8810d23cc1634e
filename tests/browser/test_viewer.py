import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE, Visitor, asked, drag, expect_first, press, results

MARKUP = "<img src=x onerror=alert(1)>.jpg"


def details(page):
    return page.get_by_role("complementary", name="About this photo")


def test_the_match_is_drawn_where_it_is_and_explained(page, server):
    page.goto("/?q=motorcycle")
    results(page).first.click()
    box = page.locator("#viewer .box").first
    expect(box).to_contain_text("motorcycle")
    expect(details(page).locator(".reason").first).to_contain_text("motorcycleseen")

    x0, y0, _, _ = server.get("/api/v1/search/", q="motorcycle").json()["results"][0]["regions"][0][
        "box"
    ]
    photo, drawn = (
        page.locator("img.pswp__img[alt='motorcycle.png']").bounding_box(),
        box.bounding_box(),
    )
    assert drawn["x"] == pytest.approx(photo["x"] + x0 * photo["width"], abs=2)
    assert drawn["y"] == pytest.approx(photo["y"] + y0 * photo["height"], abs=2)

    page.keyboard.press("z")
    expect(page.locator(".pswp--zoomed-in")).to_be_attached()
    page.keyboard.press("b")
    expect(box).to_be_hidden()


def test_keys_step_through_the_results_and_escape_returns_to_the_grid(page):
    page.goto("/?q=cat+or+motorcycle")
    results(page).first.press("Enter")
    expect(page.get_by_text("1 of 2")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("2 of 2")).to_be_visible()
    page.keyboard.press("Escape")
    expect(results(page).nth(1)).to_be_focused()
    assert not asked(page, "photo")


def test_a_swipe_goes_to_the_next_photo(browser, server, session):
    with Visitor(browser, server, storage_state=session, **PHONE) as phone:
        phone.page.goto("/?q=cat+or+motorcycle")
        results(phone.page).first.tap()
        drag(phone.page, phone.page.locator("#stage"), (0.95, 0.5), (0.05, 0.5))
        expect(phone.page.get_by_text("2 of 2")).to_be_visible()


def test_a_link_to_one_photo_shows_it_with_its_original(page, ids, samples):
    page.goto(f"/?q=motorcycle&photo={ids['cat.png']}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the original").click()
    assert download.value.path().read_bytes() == (samples / "cat.png").read_bytes()
    details(page).locator(".sighting").get_by_role("link", name="cat").first.click()
    expect(page.locator("#viewer")).to_be_hidden()
    expect_first(page, "cat.png")


def test_a_file_name_stays_text(page, ids):
    page.goto(f"/?photo={ids[MARKUP]}")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(details(page)).to_contain_text(MARKUP)
    expect(details(page).locator(".squares a").first).to_have_accessible_name("coffee.png")


def test_this_is_not_a_motorcycle_until_that_is_undone(page):
    page.goto("/?q=motorcycle")
    results(page).first.click()
    press(page, "This is not “motorcycle”")
    expect(details(page).get_by_text("not motorcycle")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("No photo matches")).to_be_visible()
    press(page, "Undo")
    expect_first(page, "motorcycle.png")

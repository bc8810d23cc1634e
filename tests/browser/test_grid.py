"""The grid under 100,000 results. Only here is the search endpoint played by the test."""

import itertools
import random
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import results

COUNT = 100_000
SHAPES = [(400, 300), (300, 400), (300, 200), (300, 300), (900, 200)]


@pytest.fixture
def fetched(page, server):
    """The offsets that the page has asked for."""
    real, offsets = server.get("/api/v1/search/", q="cat").json(), []

    def photo(index):
        width, height = random.Random(index).choice(SHAPES)
        return real["results"][0] | {
            "id": index + 1,
            "name": f"#{index}",
            "width": width,
            "height": height,
            "provisional": index == 1,
            "taken": f"{2020 - index // 10_000}-07-31T18:05:00",
        }

    def respond(route):
        offsets.append(int(parse_qs(urlsplit(route.request.url).query).get("offset", [0])[0]))
        photos = [photo(index) for index in range(offsets[-1], offsets[-1] + 100)]
        route.fulfill(json=real | {"count": COUNT, "results": photos})

    page.route("**/api/v1/search/?q=cat*", respond)
    page.goto("/saved/")
    # The panel would ask the real server about made-up photos.
    page.evaluate("localStorage.setItem('viewer-info', false)")
    page.goto("/?q=cat")
    expect(page.get_by_role("status")).to_have_text("100,000 photos")
    return offsets


def tile(page, index):
    return results(page).and_(page.get_by_role("link", name=f"#{index}", exact=True))


def test_rows_are_justified_and_pages_meet(page, fetched):
    page.evaluate("scrollTo(0, document.querySelector('.grid-page').lastChild.offsetTop)")
    expect(tile(page, 100)).to_be_attached()
    grid = page.locator("#grid").bounding_box()
    cells = page.locator(".tile").evaluate_all("all => all.map(t => t.getBoundingClientRect())")
    rows = [list(row) for _, row in itertools.groupby(cells, lambda cell: cell["top"])]
    assert len(rows) > 20
    for row, below in itertools.pairwise(rows):
        assert row[-1]["right"] == pytest.approx(grid["x"] + grid["width"], abs=1)
        assert below[0]["top"] - row[0]["bottom"] == pytest.approx(4, abs=1)


def test_only_a_provisional_result_is_marked(page, fetched):
    marked = page.locator(".tile", has=page.get_by_role("img", name="Provisional"))
    expect(marked.get_by_role("link")).to_have_accessible_name("#1")


def test_a_far_jump_fetches_only_where_it_lands_and_back_returns_there(page, fetched):
    page.evaluate("scrollTo(0, document.querySelector('#grid').offsetHeight * 0.7005)")
    expect(tile(page, 70_050)).to_be_attached()
    assert page.locator(".tile").count() <= 300
    assert all(offset < 200 or abs(offset - 70_000) <= 100 for offset in fetched)

    tile(page, 70_050).click()
    expect(page.get_by_text("70,051 of 100,000")).to_be_visible()
    page.reload()
    expect(page.get_by_text("70,051 of 100,000")).to_be_visible()
    page.go_back()
    expect(tile(page, 70_050)).to_be_in_viewport()


def test_scrolling_in_order_of_date_says_which_month_is_reached(page, fetched):
    page.get_by_label("Order").select_option("newest")
    expect(page.locator("[aria-busy]#search-page")).to_have_count(0)
    page.evaluate("scrollTo(0, document.querySelector('#grid').offsetHeight * 0.35)")
    expect(page.locator("#month")).to_have_text("July 2017")


def test_the_keys_move_through_all_of_it(page, fetched):
    tile(page, 0).focus()
    page.keyboard.press("ArrowRight")
    expect(tile(page, 1)).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator(":focus")).not_to_have_accessible_name(re.compile("^#[012]$"))
    page.keyboard.press("End")
    expect(tile(page, COUNT - 1)).to_be_focused()
    expect(tile(page, COUNT - 1)).to_be_in_viewport()
    expect(page.locator("#grid a[tabindex='0']")).to_have_count(1)


def test_the_viewer_goes_on_into_a_page_that_was_not_fetched(page, fetched):
    tile(page, 95).dispatch_event("click")  # without scrolling, which would fetch the next page
    expect(page.locator("#viewer-name")).to_have_text("#95")
    assert 100 not in fetched
    for index in range(96, 102):
        page.keyboard.press("ArrowRight")
        expect(page.locator("#viewer-name")).to_have_text(f"#{index}")
    expect(page).to_have_url(re.compile("photo=102$"))
    page.keyboard.press("Escape")
    expect(tile(page, 101)).to_be_focused()

import re

from playwright.sync_api import expect

from tests.browser.visitor import answer, asked, expect_first, press, results, search, search_box


def test_an_empty_box_offers_what_the_library_has(page):
    page.goto("/")
    expect(results(page)).to_have_count(9)
    page.locator("#overview").get_by_role("link", name=re.compile(r"^cup \d")).click()
    expect(results(page)).to_have_count(2)
    expect(search_box(page)).to_have_value("cup")


def test_every_search_has_an_address_and_back_works(page):
    page.goto("/?q=cat")
    expect_first(page, "cat.png")
    search(page, "motorbikes")
    expect_first(page, "motorcycle.png")
    assert asked(page) == "motorbikes"
    page.go_back()
    expect_first(page, "cat.png")
    expect(search_box(page)).to_have_value("cat")


def test_a_half_typed_word_is_completed_from_the_keyboard(page):
    page.goto("/saved/")
    page.keyboard.press("/")
    page.keyboard.type("motorcy")
    expect(page.get_by_role("option").first).to_have_text("motorcycle 1 photo")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_first(page, "motorcycle.png")


def test_the_reading_is_chips_that_can_be_changed_and_removed(page):
    page.goto("/?q=cats+without+kids")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("kids")
    press(page, "cat")
    page.keyboard.type("motorcycle")
    page.keyboard.press("Enter")
    expect_first(page, "motorcycle.png")
    press(page, "Remove no person")
    expect(search_box(page)).to_have_value("motorcycle")


def test_a_facet_narrows_the_search(page):
    page.goto("/?q=cat+or+motorcycle")
    expect(results(page)).to_have_count(2)
    page.get_by_role("list", name="Narrow").get_by_role("link", name="motorcycle 1").click()
    expect(results(page)).to_have_count(1)
    assert asked(page) == "(cat or motorcycle) and motorcycle"


def test_strictness_near_misses_and_order(page):
    page.goto("/?q=giraffe")
    expect(page.get_by_text("No photo matches")).to_be_visible()
    page.get_by_role("link", name="Show near misses").click()
    expect(page.get_by_text("Nothing comes close")).to_be_visible()
    search(page, "cat or brightness at least 1%")
    page.get_by_label("Order").select_option("oldest")
    page.get_by_label("Strictness").fill("99")
    expect(page).to_have_url(re.compile("min_score=0.99"))
    page.reload()
    expect(page.get_by_label("Order")).to_have_value("oldest")
    expect(page.locator("#strictness-value")).to_have_text("99%")


def test_an_empty_answer_offers_the_wider_searches_that_have_photos(page):
    page.goto("/?q=cat+and+giraffe")
    wider = page.get_by_role("list", name="Wider searches")
    expect(wider.get_by_role("link", name="Drop")).to_have_text(["Drop giraffe 1"])
    wider.get_by_role("link", name="Drop").click()
    expect_first(page, "cat.png")
    expect(wider).to_have_count(0)


def test_a_query_that_a_note_suggests_is_a_link(page):
    page.goto("/?q=kitten")
    page.get_by_role("list", name="Notes").get_by_role("link").click()
    expect(search_box(page)).to_have_value("cat and about:kitten")


def test_an_empty_answer_does_not_offer_to_keep_only_its_preference(page):
    page.goto("/?q=happy+cat+and+giraffe")
    wider = page.get_by_role("list", name="Wider searches")
    expect(wider.get_by_role("link", name="Drop")).to_have_text(["Drop giraffe 1"])
    page.goto("/?q=happy+giraffe")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("happy")
    page.wait_for_load_state("networkidle")
    expect(wider.get_by_role("link", name="Drop")).to_have_count(0)


def test_what_matched_is_outlined_in_the_grid(page):
    page.goto("/?q=cup")
    outline = page.locator(".outlines").first
    expect(outline).to_have_css("opacity", "0")
    press(page, "Outline what matched")
    expect(outline).to_have_css("opacity", "1")
    assert 20 < outline.locator("path").bounding_box()["width"] < outline.bounding_box()["width"]


def test_a_fault_is_marked_in_place_and_a_suggestion_mends_it(visitor, page):
    visitor.expects_errors("400")
    page.goto("/?q=cat+and+nmae:cat")
    expect(page.get_by_role("alert").locator("mark")).to_have_text("nmae:cat")
    page.get_by_role("link", name="name:", exact=True).click()
    expect_first(page, "cat.png")
    assert asked(page) == "cat and name:cat"


def test_a_slow_answer_does_not_replace_a_newer_one(page):
    held = []
    page.route("**/search/?q=cat&*", lambda route: held.append(route))
    with page.expect_request("**/search/?q=cat&*"):
        page.goto("/?q=cat")
    with page.expect_event("requestfailed", lambda request: "/search/?q=cat" in request.url):
        search(page, "motorcycle")
    expect_first(page, "motorcycle.png")


def test_a_lost_server_is_said_and_can_be_tried_again(visitor, page):
    visitor.expects_errors("ERR_FAILED")
    page.route("**/api/v1/search/*", lambda route: route.abort(), times=1)
    page.goto("/?q=cat")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    press(page, "Try again")
    expect_first(page, "cat.png")


def test_a_search_is_saved_deleted_and_brought_back(page):
    page.goto("/?q=cat&min_score=0.5")
    press(page, "Save this search")
    answer(page, "Save", {"Name": "<b>Cats</b>"})
    press(page, "Show")
    press(page, "Delete <b>Cats</b>")
    expect(page.get_by_text("Nothing saved yet")).to_be_visible()
    press(page, "Undo")
    page.get_by_role("link", name="<b>Cats</b> 1").click()
    expect_first(page, "cat.png")
    assert asked(page, "min_score") == "0.5"


def test_results_are_exported(page):
    page.goto("/?q=cat")
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    _, *rows = download.value.path().read_text(encoding="utf-8").splitlines()
    assert len(rows) == 1 and "cat.png" in rows[0]

from playwright.sync_api import expect

from tests.browser.visitor import answer, expect_first, press, results, search, sheet


def test_the_ontology_is_browsed_with_photos(page):
    page.goto("/words/")
    page.get_by_label("Find a word").fill("motorcy")
    page.get_by_role("list", name="Words").get_by_role("link", name="motorcycle 1").click()
    word = page.get_by_role("article")
    expect(word.get_by_alt_text("motorcycle.png")).to_be_visible()
    word.locator("section", has_text="Broader").get_by_role("link").first.click()
    expect(word.locator("section", has_text="Narrower")).to_contain_text("motorcycle")


def test_a_refused_definition_can_be_mended_and_then_searched_for(visitor, page):
    visitor.expects_errors("400")
    page.goto("/words/")
    press(page, "Define a word")
    sheet(page).get_by_label("Word", exact=True).fill("favourites")
    answer(page, "Define", {"Means": "cat or xqzzyw", "Also called": "faves"})
    expect(sheet(page).get_by_role("alert")).to_contain_text("xqzzyw")
    answer(page, "Define", {"Means": "cat or motorcycle"})
    expect(page.get_by_role("heading", name="favourites")).to_be_visible()
    search(page, "faves")
    expect(results(page)).to_have_count(2)


def test_the_synonyms_dialog_leaves_the_rest_of_a_redefined_word(page):
    page.goto("/words/")
    press(page, "Define a word")
    sheet(page).get_by_label("Word", exact=True).fill("crowd")
    answer(page, "Define", {"Means": "cat", "A kind of": "toy", "Note": "Ours are cats."})
    press(page, "Synonyms")
    answer(page, "Save", {"Also called": "clowder"})
    word = page.get_by_role("article")
    expect(word).to_contain_text("clowder")
    expect(word).to_contain_text("Ours are cats.")
    expect(word.locator("section", has_text="Broader")).to_contain_text("toy")
    search(page, "clowder")
    expect_first(page, "cat.png")


def test_a_word_is_taught_from_a_photo_and_forgotten(page, ids):
    page.goto(f"/?photo={ids['rocket.jpg']}")
    press(page, "Teach a word from it")
    answer(page, "Done")
    answer(page, "Teach", {"Word": "liftoff"})
    expect(page.get_by_role("status")).to_contain_text("1 example, 0 counter-examples")
    press(page.locator("#proposals li").first, "No")
    expect(page.get_by_role("status")).to_contain_text("1 counter-example")
    page.get_by_role("link", name="Search for it").click()
    expect_first(page, "rocket.jpg")

    page.get_by_role("link", name="Teach", exact=True).click()
    page.get_by_role("link", name="Go on teaching liftoff").click()
    press(page, "Forget")
    answer(page, "Forget")
    expect(page.get_by_text("None yet")).to_be_visible()

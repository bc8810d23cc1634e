import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.visitor import PHONE, Visitor, press

# Each address, and something that shows once its page has been filled.
PAGES = {
    "/": ".cover",
    "/?q=cup+and+no+kids": ".tile",
    "/?q=cat&photo={cat}": "#details .squares",
    "/compose/?q=like:{cat}+region:0,0,0.5,0.5+and+cat+in+box(0,0,1,0.9)": "#outcome",
    "/saved/": ".albums li, .empty",
    "/words/?word=cat": "#word .tile",
    "/teach/": "#corrections + div",
    "/teach/word/?word=lighthouse": "#examples p",
    "/duplicates/": ".copies",
    "/library/": "#failed li",
    "/account/": "#accounts li",
}


def faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]


@pytest.mark.parametrize(
    "device",
    [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}],
    ids=["desktop, light", "phone, dark"],
)
def test_every_page_passes_axe_and_fits_the_window(browser, server, session, ids, device):
    with Visitor(browser, server, storage_state=session, **device) as visitor:
        page = visitor.page
        page.add_init_script("localStorage.setItem('viewer-info', true)")
        for address, sign in PAGES.items():
            page.goto(address.format(cat=ids["cat.png"]))
            expect(page.locator(sign).first).to_be_visible()
            assert faults(page) == [], address
            width = page.evaluate("document.body.scrollWidth")
            assert width <= page.viewport_size["width"], address
        press(page, "Add an account")
        assert faults(page) == []
        page.context.clear_cookies()
        page.goto("/")
        assert faults(page) == []


def test_the_chosen_theme_outlasts_the_page(page):
    page.goto("/saved/")
    press(page, "Menu for admin")
    press(page, "Switch light and dark")
    page.goto("/words/")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")

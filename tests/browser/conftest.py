"""Real Chromium, signed in to a real server whose library is the sample photos."""

import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.api.serving import serving
from tests.browser.visitor import PATIENCE_MS, Visitor
from tests.library import cbir

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    # Not for the whole session: while Playwright's event loop runs, Django refuses its database.
    chromium = needs.program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="package")
def server(browser, indexed_once, samples, tmp_path_factory):
    """The samples, with a smaller copy of one under a name full of markup, and a broken file."""
    data_dir = shutil.copytree(indexed_once, tmp_path_factory.mktemp("browser") / "data")
    extras = tmp_path_factory.mktemp("extras")
    Image.open(samples / "coffee.png").reduce(2).save(extras / "<img src=x onerror=alert(1)>.jpg")
    (extras / "broken.jpg").write_text("not a photo")
    cbir(data_dir, "index", extras)
    with serving(data_dir, "--no-indexing") as running:
        yield running


@pytest.fixture(scope="package")
def administrator(browser, server):
    """One tab for most tests, since opening one costs more than a journey in it."""
    with Visitor(browser, server) as visitor:
        visitor.sign_in(server.link)
        yield visitor


@pytest.fixture
def session(administrator):
    """Cookies for a browser of the test's own."""
    return {"cookies": administrator.page.context.cookies()}


@pytest.fixture
def visitor(administrator):
    yield administrator
    administrator.start_afresh()


@pytest.fixture
def page(visitor):
    return visitor.page


@pytest.fixture(scope="package")
def ids(server):
    return {photo["name"]: photo["id"] for photo in server.get("/api/v1/photos/").json()["results"]}

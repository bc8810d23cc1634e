"""Someone at a browser, and the things they keep doing."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

PATIENCE_MS = 30_000
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


class Visitor:
    """On leaving, fails if the console had any error but those that `expects_errors` named."""

    def __init__(self, browser, server, **options):
        context = browser.new_context(base_url=server.url, reduced_motion="reduce", **options)
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.errors, self.expected = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._on_console)

    def _on_console(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} {message.location['url']}")

    def expects_errors(self, *texts):
        self.expected += texts

    def sign_in(self, link):
        self.page.goto(link)
        expect(search_box(self.page)).to_be_visible()

    def start_afresh(self):
        """Forget all but the session, and fail as on leaving."""
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.evaluate("localStorage.clear()")
        self.page.context.clear_cookies(name="theme")
        self.page.goto("about:blank")
        self._check_console()

    def _check_console(self):
        errors, expected, self.errors, self.expected = self.errors, self.expected, [], []
        assert not [error for error in errors if not any(text in error for text in expected)]

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.page.context.close()
        self._check_console()


def search_box(page):
    return page.get_by_role("combobox", name="Search", exact=True)


def search(page, query):
    search_box(page).fill(query)
    search_box(page).press("Enter")


def results(page):
    return page.get_by_role("group", name="Photos").get_by_role("link")


def expect_first(page, name):
    expect(results(page).first).to_have_accessible_name(name)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def sheet(page):
    """The dialog that is asking for something."""
    return page.locator("dialog.sheet[open]")


def answer(page, confirm, values=()):
    for label, value in dict(values).items():
        sheet(page).get_by_label(label).fill(value)
    press(sheet(page), confirm)


def asked(page, name="q"):
    return parse_qs(urlsplit(page.url).query).get(name, [""])[0]


def drag(page, surface, start, end):
    """From one point to another, each given in fractions of the surface."""
    surface.hover()  # waits until it is in view and at rest
    frame = surface.bounding_box()
    for (x, y), button in (start, page.mouse.down), (end, page.mouse.up):
        page.mouse.move(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"], steps=3)
        button()

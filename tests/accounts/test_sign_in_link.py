from django.test import Client
from django.utils import timezone

from cbir.accounts.models import SignInLink


def signed_in_as(browser):
    return browser.get("/api/v1/me/").json().get("username")


def follow(browser, link):
    return browser.post("/sign-in/", {"key": link.partition("key=")[2]})


def test_a_link_works_once(client, ada):
    link = SignInLink.issue(ada)
    assert follow(client, link)["Location"] == "/"
    assert signed_in_as(client) == "ada"

    second = Client()
    assert "cbir account link" in second.get(link).text
    assert "used already" in follow(second, link).text
    assert signed_in_as(second) is None


def test_fetching_a_link_neither_uses_it_up_nor_passes_it_on(client, ada):
    link, previewer = SignInLink.issue(ada), Client()
    page = previewer.get(link)

    assert link.partition("key=")[2] in page.text
    assert page["Referrer-Policy"] == "strict-origin"
    assert "no-store" in page["Cache-Control"]
    assert signed_in_as(previewer) is None
    follow(client, link)
    assert signed_in_as(client) == "ada"


def test_a_link_expires(client, ada):
    link = SignInLink.issue(ada)
    SignInLink.objects.update(expires=timezone.now())
    assert "expired" in follow(client, link).text
    assert signed_in_as(client) is None


def test_a_spent_link_still_takes_its_own_browser_home(client, ada):
    follow(client, link := SignInLink.issue(ada))
    assert client.get(link)["Location"] == "/"


def test_another_site_cannot_sign_a_browser_in(ada):
    browser = Client(enforce_csrf_checks=True)
    assert follow(browser, SignInLink.issue(ada)).status_code == 403

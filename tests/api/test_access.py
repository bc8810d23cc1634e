import re

import pytest
from django.templatetags.static import static
from rest_framework.test import APIClient

from cbir.accounts.models import Account, Token
from tests.api.endpoints import documented


def call(client, method, path):
    return client.generic(method, "/api/v1/" + re.sub(r"\{\w+\}", "987654", path)).status_code


def test_strangers_are_refused_everywhere(stranger):
    assert {call(stranger, *endpoint) for endpoint in documented()} == {401}


@pytest.mark.parametrize(
    ("caller", "may"), [("search_only", {"anyone"}), ("viewer", {"anyone", "account"})]
)
def test_each_caller_may_do_what_the_manual_says(request, db, caller, may):
    client = request.getfixturevalue(caller)
    let_in = {endpoint for endpoint in documented() if call(client, *endpoint) != 403}
    assert let_in == {endpoint for endpoint, who in documented().items() if who in may}


def test_pages_send_strangers_to_sign_in(stranger):
    for page in "/", "/api/v1/docs/":
        assert stranger.get(page)["Location"] == f"/sign-in/?next={page}"
    assert stranger.get("/healthz").json() == {"status": "ok"}


@pytest.mark.parametrize("header", ["Bearer", "Bearer nope", "Bearer \xe9\0", "Basic YTpi"])
def test_a_wrong_token_names_the_remedy(stranger, header):
    response = stranger.get("/api/v1/status/", HTTP_AUTHORIZATION=header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert "cbir token" in response.json()["detail"]


def test_the_database_holds_nothing_that_works_as_a_token(stranger):
    token, secret = Token.issue(Account.objects.owner(), "test")
    assert secret not in str(list(Token.objects.values()))
    header = f"Bearer {token.digest}"
    assert stranger.get("/api/v1/status/", HTTP_AUTHORIZATION=header).status_code == 401


def test_a_session_changes_nothing_without_the_csrf_token(db):
    browser = APIClient(enforce_csrf_checks=True)
    browser.force_login(Account.objects.owner())
    token = re.search(r'data-csrf="(\w+)"', browser.get("/api/v1/docs/").text)[1]

    assert browser.post("/api/v1/indexing/pause/").status_code == 403
    assert browser.post("/api/v1/indexing/pause/", HTTP_X_CSRFTOKEN=token).status_code == 200


def test_an_unknown_host_name_is_refused(admin):
    response = admin.get("/api/v1/status/", HTTP_HOST="photos.invalid")
    assert response.status_code == 400
    assert "CBIR_ALLOWED_HOSTS" in response.json()["detail"]


def test_every_response_is_locked_down(admin):
    for path in "/api/v1/status/", "/sign-in/", static("api/docs.js"), "/nothing":
        headers = admin.get(path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "Access-Control-Allow-Origin" not in headers

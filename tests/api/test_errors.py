import io

import pytest
from django.db import OperationalError, connection

from cbir import search
from indexer.errors import IndexerError

SEARCH = "/api/v1/search/"


def detail(response, status):
    assert (response.status_code, response["Content-Type"]) == (status, "application/json")
    assert set(response.json()) <= {"detail", "position", "suggestions", "fields"}
    return response.json()["detail"]


def test_a_bad_query_says_where(viewer):
    response = viewer.get(SEARCH, {"q": "  dog and xqzzvk"})
    assert "xqzzvk" in detail(response, 400)
    assert response.json()["position"] == 10


def test_an_image_does_not_move_the_position(viewer, jpeg):
    response = viewer.post(SEARCH, {"q": "dog and xqzzvk", "image": jpeg()}, "multipart")
    assert response.json()["position"] == 8


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("limit", 0),
        ("limit", 1001),
        ("limit", "ten"),
        ("offset", -1),
        ("offset", 10**30),
        ("offset", "9" * 5000),
        ("min_score", "nan"),
        ("min_score", "inf"),
        ("min_score", 1.01),
        ("sort", "colour"),
        ("lang", "../en"),
        ("explain", "perhaps"),
        ("near_misses", 0),
        ("sign_for", 10**7),
    ],
)
def test_a_bad_parameter_is_named(viewer, name, value):
    response = viewer.get(SEARCH, {"q": "dog", name: value})
    assert detail(response, 400).startswith(f"{name}: ")
    assert list(response.json()["fields"]) == [name]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe\xfd",
        b'{"min_score": NaN}',
        b'{"limit": 1e999}',
        b'{"min_score": 1' + b"0" * 400 + b"}",
        b'{"q": "dog\\u0000"}',
        b'{"q": "dog\\ud800"}',
        b'{"q": {"a": 1}}',
        b'{"q": "dog", "limit": "5"}',
        b'{"q": "dog", "explain": 1}',
        b"[" * 100_000,
        b'{"q": "' + b"a" * 3_000_000 + b'"}',
    ],
    ids=range(14),
)
def test_a_bad_body_is_refused(viewer, body):
    assert detail(viewer.post(SEARCH, body, content_type="application/json"), 400)


def test_nul_in_an_address_is_refused(admin):
    assert "NUL" in detail(admin.get(SEARCH, {"q": "dog\0"}), 400)
    assert "NUL" in detail(admin.get("/api/v1/uploads/a%00b/"), 400)


def test_a_message_may_quote_a_path_that_is_not_utf8(viewer, monkeypatch):
    def fail(*args, **options):
        raise IndexerError("caf\udce9 cannot be read.")

    monkeypatch.setattr(search, "search", fail)
    assert detail(viewer.get(SEARCH), 400) == "caf? cannot be read."


def test_what_is_not_an_image_is_refused(viewer):
    assert detail(viewer.post(SEARCH, {"image": io.BytesIO(b"<html>")}, "multipart"), 400)


def test_an_example_that_goes_astray_is_not_a_search_for_everything(viewer, jpeg):
    assert "`image`" in detail(viewer.post(SEARCH, {"file": jpeg()}, "multipart"), 400)
    garbled = viewer.post(SEARCH, "--b\r\n[]--b--", content_type="multipart/form-data; boundary=b")
    assert "`image`" in detail(garbled, 400)


def test_too_many_images_are_refused(viewer, jpeg):
    images = [jpeg() for _ in range(21)]
    assert "20 files" in detail(viewer.post(SEARCH, {"image": images}, "multipart"), 400)


def test_wrong_addresses_and_methods_use_the_same_format(admin):
    assert "/api/v1/docs/" in detail(admin.get("/api/v2/search/"), 404)
    assert "slash" in detail(admin.post("/api/v1/reindex"), 404)
    assert detail(admin.get(f"/api/v1/photos/{10**30}/"), 404)
    assert detail(admin.delete(SEARCH), 405)
    assert detail(admin.post(SEARCH, "q", content_type="text/plain"), 415)


def test_a_database_that_fails_is_a_reason_to_try_again(viewer):
    def fail(*args):
        raise OperationalError("database is locked")

    with connection.execute_wrapper(fail):
        assert "Try again" in detail(viewer.get(SEARCH), 503)


def test_a_fault_tells_the_log_and_not_the_caller(viewer, monkeypatch, caplog):
    monkeypatch.setattr(search, "search", lambda *args, **options: {}["private"])
    viewer.raise_request_exception = False

    assert "private" not in detail(viewer.get(SEARCH), 500)
    assert "private" in caplog.text

import pytest

from indexer.models import Photo
from tests.library import add_photo, region


def status(client):
    return client.get("/api/v1/status/").json()


@pytest.fixture
def ids(db):
    return [add_photo(name, region("object:dog")) for name in ("a.jpg", "b.jpg")]


def test_an_empty_body_reindexes_everything_while_searches_go_on(admin, ids):
    response = admin.generic("POST", "/api/v1/reindex/")

    assert (response.status_code, response.json()) == (202, {"queued": 2})
    assert status(admin)["pending"] == 2
    assert admin.get("/api/v1/search/", {"q": "dog"}).json()["count"] == 2


def test_the_status_says_when_searches_lag_behind_the_catalogue(viewer, ids):
    viewer.get("/api/v1/search/")
    add_photo("c.jpg")
    assert (status(viewer)["searchable"], status(viewer)["unpublished"]) == (3, 1)
    viewer.get("/api/v1/search/")
    assert status(viewer)["unpublished"] == 0


def test_one_photo_folder_or_analyser_can_be_reindexed(admin, ids, on_disk):
    on_disk("c.jpg")
    folder = admin.get("/api/v1/folders/").json()["results"][0]["id"]
    analyser = admin.get("/api/v1/analysers/").json()[-1]["name"]

    for body, queued in (
        ({"photo": ids[0]}, 1),
        ({"folder": folder}, 2),
        ({"analyser": analyser}, 3),
    ):
        assert admin.post("/api/v1/reindex/", body).json() == {"queued": queued}


@pytest.mark.parametrize("format", ["json", "multipart"])
@pytest.mark.parametrize(
    "body", [{"photos": 1}, {"photo": ""}, {"photo": 987654}, {"folder": 10**30}, {"analyser": "x"}]
)
def test_a_slip_does_not_reindex_everything(admin, ids, body, format):
    assert admin.post("/api/v1/reindex/", body, format).status_code == 400
    assert status(admin)["pending"] == 0


def test_a_selection_in_the_address_does_not_reindex_everything(admin, ids):
    assert admin.post(f"/api/v1/reindex/?photo={ids[0]}").status_code == 400


def test_pause_and_resume(admin):
    admin.post("/api/v1/indexing/pause/")
    assert status(admin)["paused"] is True
    admin.post("/api/v1/indexing/resume/")
    assert status(admin)["paused"] is False


def test_failed_files_are_retried_singly_or_together(admin, ids):
    Photo.objects.update(state="failed")
    assert admin.post("/api/v1/indexing/retry/", {"photo": ids[0]}).json() == {"queued": 1}
    admin.post("/api/v1/indexing/retry/")
    assert status(admin)["pending"] == 2

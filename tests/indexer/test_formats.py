"""Data folders as earlier versions left them. Nothing here depends on today's analysers."""

import json
import shutil
from pathlib import Path

import pytest
from django.contrib.auth.hashers import check_password

from tests.api.serving import serving
from tests.indexer.formats.make import PASSWORD, lay_out
from tests.indexer.processes import rows, status
from tests.library import cbir


@pytest.fixture(params=["1.zip"])
def data(request, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "formats" / request.param, tmp_path)
    return tmp_path / "data"


def test_an_old_data_folder_opens_whole(data):
    with serving(data, "--no-indexing") as server:
        server.http.headers["Authorization"] = (data / "token").read_text()

        def get(path, **params):
            reply = server.get(f"/api/v1/{path}/", **params)
            assert reply.ok, reply.text
            return reply

        def found(query):
            return [hit["name"] for hit in get("search", q=query).json()["results"]]

        def listed(path, *fields):
            return sorted(tuple(map(each.get, fields)) for each in get(path).json()["results"])

        counts = get("status").json()
        assert (counts["photos"], counts["studied"], counts["failed"]) == (7, 6, 1)
        assert listed("folders", "path", "excludes") == [("/photos", ["private/"])]
        assert found("exactly 1 cat") == found("keyword:été, taken in 2011") == ["cat.png"]
        assert found("mouser") == ["cat.png"]
        assert found("liftoff")[0] == "rocket.jpg"
        assert listed("taught", "word", "positives", "negatives") == [("liftoff", 1, 1)]
        assert "astronaut.png" not in found("person")
        assert listed("saved-searches", "name", "error") == [("Cats", ""), ("Cups", "")]
        assert ("viewer", "viewer") in listed("accounts", "username", "role")
        upload = get("uploads/order-7").json()["id"]
        for picture in "thumbnail", "original":
            assert get(f"photos/{upload}/{picture}").content.startswith(b"\xff\xd8")
    [(stored,)] = rows(data, "SELECT password FROM accounts_account WHERE username = 'viewer'")
    assert check_password(PASSWORD, stored)


def test_an_old_data_folder_goes_on_indexing(data, tmp_path):
    def cat():
        [hit] = json.loads(cbir(data, "search", "keyword:été", "--json").stdout)["results"]
        return hit["id"], hit["provisional"]

    before = cat()
    lay_out(tmp_path / "moved")
    cbir(data, "folders", "/photos", "--exclude=*")  # in case this machine has such a folder
    cbir(data, "index", tmp_path / "moved", "--glance")
    assert cat() == before
    counts = status(data)
    assert (counts["photos"], counts["studied"], counts["offline"]) == (7, 6, 0)
    cbir(data, "check")
    assert cbir(data, "search", "name:bike").stdout.startswith(str(data / "uploads"))

"""A real server on really indexed photos."""

from tests.api.serving import serving
from tests.library import SAMPLES


def test_a_search_by_example_pages_on_with_get(indexed):
    with serving(indexed, "--no-indexing") as server:
        first = server.http.post(
            f"{server.url}/api/v1/search/",
            {"q": "no people", "limit": 1, "min_score": 0},
            files={"image": SAMPLES["cat.png"].read_bytes()},
        ).json()
        second = server.http.get(first["next"]).json()

    assert first["results"][0]["name"] == "cat.png" != second["results"][0]["name"]
    assert second["reading"] == first["reading"]

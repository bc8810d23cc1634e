from tests.api.serving import serving
from tests.indexer.processes import until
from tests.library import SAMPLES


def test_a_server_follows_its_folders_and_answers_throughout(indexed, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    with serving(indexed, photos, CBIR_SCAN_INTERVAL="1") as server:

        def found():
            reply = server.get("/api/v1/search/", q="cat")
            names = {hit["name"]: hit["id"] for hit in reply.json()["results"]}
            assert "cat.png" in names
            return names

        (photos / "new.png").write_bytes(SAMPLES["cat.png"].read_bytes() + b"other bytes")
        photo = until(lambda: found().get("new.png"))
        (photos / "new.png").rename(photos / "moved.png")
        assert until(lambda: found().get("moved.png")) == photo

        reply = server.http.post(f"{server.url}/api/v1/reindex/", json={"analyser": "glance"})
        assert reply.status_code == 202
        until(lambda: found() and not server.get("/api/v1/status/").json()["pending"])

        (photos / "broken.jpg").write_text("not a photo")
        (photos / "moved.png").unlink()
        until(lambda: "moved.png" not in found())
        until(lambda: server.get("/api/v1/status/").json()["failed"])
    assert server.log.read_text() == ""

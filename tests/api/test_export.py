import csv
import io
import os
from datetime import UTC, datetime
from zipfile import ZipFile

from indexer import catalogue
from tests.library import add_photo, findings, region


def table(client, **options):
    response = client.get("/api/v1/search/export.csv", {"q": "dog", **options})
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def archive(client):
    return ZipFile(io.BytesIO(client.get("/api/v1/search/export.zip", {"q": "dog"}).getvalue()))


def test_the_table_has_the_results_in_order(viewer):
    taken = datetime(2019, 7, 31, 18, 5, tzinfo=UTC)
    add_photo("second.jpg", region("object:dog", p=0.7))
    add_photo("first.jpg", region("object:dog"), taken=taken, keywords=["a", "b"], latitude=-33.9)
    add_photo("cat.jpg", region("object:cat"))

    first, second = table(viewer)
    assert (first["name"], second["name"]) == ("first.jpg", "second.jpg")
    assert first["taken"] == "2019-07-31 18:05:00"
    assert (first["keywords"], first["latitude"]) == ("a, b", "-33.9")
    assert len(table(viewer, min_score=0.8)) == 1


def test_the_last_column_is_the_score_that_a_search_gives(viewer):
    add_photo("a.jpg", region("object:dog", p=0.7))
    [row], [hit] = table(viewer), viewer.get("/api/v1/search/", {"q": "dog"}).json()["results"]
    assert list(row)[-2:] == ["keywords", "score"]
    assert float(row["score"]) == hit["score"]


def test_an_export_goes_past_the_limit_of_a_page(viewer, tmp_path):
    evidence = {"glance": findings(region("object:dog"))}
    catalogue.add_analysed(tmp_path, (catalogue.Analysed(f"{n}", evidence) for n in range(1100)))
    assert len({row["id"] for row in table(viewer)}) == 1100


def test_text_stays_text_in_a_spreadsheet(viewer):
    add_photo("=1+1.jpg", region("object:dog"), camera='\t@a,"b"\nc', keywords=["-2"])
    add_photo(os.fsdecode(b"caf\xe9.jpg"), region("object:dog", p=0.7))

    formula, latin = table(viewer)
    assert (formula["name"], formula["keywords"]) == ("'=1+1.jpg", "'-2")
    assert formula["camera"] == '\'\t@a,"b"\nc'
    assert latin["name"] == "caf\N{REPLACEMENT CHARACTER}.jpg"


def test_the_archive_has_every_original_under_a_safe_name_of_its_own(viewer, on_disk):
    names = "a/IMG.jpg", "b/img.JPG", b"caf\xe9.jpg", "..\\up.jpg"
    added = [on_disk(name, (60 * number, 0, 0)) for number, name in enumerate(names)]

    with archive(viewer) as zipped:
        assert len({name.casefold() for name in zipped.namelist()}) == 4
        assert not {"/", "\\"} & set("".join(zipped.namelist()))
        assert set(map(zipped.read, zipped.namelist())) == {path.read_bytes() for _, path in added}


def test_the_archive_names_what_is_gone_or_changed(viewer, on_disk):
    on_disk("here.jpg")
    on_disk("gone.jpg")[1].unlink()
    on_disk("changed.jpg")[1].write_text("a diary")

    with archive(viewer) as zipped:
        assert zipped.namelist() == ["here.jpg", "left-out.txt"]
        assert b"gone.jpg" in zipped.read("left-out.txt")
        assert b"changed.jpg" in zipped.read("left-out.txt")


def test_a_large_file_goes_out_in_pieces(viewer, on_disk):
    on_disk("large.bmp", format="BMP", size=(1500, 1000))
    pieces = list(viewer.get("/api/v1/search/export.zip", {"q": "dog"}))
    assert max(map(len, pieces)) < 2**20 < sum(map(len, pieces)) / 4


def test_a_bad_query_is_refused_before_the_download(viewer):
    for kind in "csv", "zip":
        assert viewer.get(f"/api/v1/search/export.{kind}", {"q": "(dog"}).status_code == 400

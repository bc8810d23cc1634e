import io

from indexer import catalogue
from indexer.models import Photo

URL = "/api/v1/uploads/shop/sofa%204711/"


def stored():
    return catalogue.original(Photo.objects.get()).read_bytes()


def test_a_photo_is_added_replaced_and_removed_under_its_external_id(
    admin, search_only, jpeg, settings, django_capture_on_commit_callbacks
):
    added = admin.put(URL, {"image": jpeg("red")}, "multipart")
    assert (added.status_code, added.json()["external_id"]) == (201, "shop/sofa 4711")
    assert admin.get("/api/v1/status/").json()["pending"] == 1

    with django_capture_on_commit_callbacks(execute=True):
        replaced = admin.put(URL, {"image": jpeg("blue")}, "multipart")
    assert replaced.status_code == 200
    assert search_only.get(URL).json()["id"] == added.json()["id"]
    assert stored() == jpeg("blue").read()

    with django_capture_on_commit_callbacks(execute=True):
        assert admin.delete(URL).status_code == 204
    assert admin.get(URL).status_code == 404
    assert not list((settings.DATA_DIR / "uploads").rglob("*.jpg"))


def test_a_bad_file_does_not_replace_a_good_one(admin, jpeg):
    admin.put(URL, {"image": jpeg()}, "multipart")
    assert admin.put(URL, {"image": io.BytesIO(b"<html>")}, "multipart").status_code == 400
    assert stored() == jpeg().read()


def test_neither_the_id_nor_the_name_chooses_where_it_is_stored(admin, jpeg, settings):
    admin.put("/api/v1/uploads/../../x/", {"image": jpeg(name="../../x.jpg")}, "multipart")
    path = catalogue.original(Photo.objects.get())
    assert path.resolve().is_relative_to(settings.DATA_DIR / "uploads")

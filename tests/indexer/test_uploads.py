import pytest
from django.db import connection

from indexer import catalogue, sql, uploads
from indexer.errors import IndexerError, UnreadablePhoto
from indexer.models import Content, Photo
from tests.indexer.pictures import jpeg


def test_identical_uploads_keep_their_own_ids_and_share_evidence(library):
    library.write("same.jpg", jpeg())
    first, _ = uploads.add("one", "a.jpg", jpeg())
    second, _ = uploads.add("two", "a.jpg", jpeg())
    assert library.index()["far"] == 1
    assert len(catalogue.searchable_ids()) == 3
    file = catalogue.original(first)
    uploads.remove(first)
    assert not file.exists()
    assert second.id in catalogue.searchable_ids()


def test_uploading_again_replaces_the_file_unless_it_is_bad(library, settings):
    photo, created = uploads.add("one", "a.jpg", jpeg(1))
    library.index()
    with pytest.raises(UnreadablePhoto):
        uploads.add("one", "a.jpg", b"broken")
    assert catalogue.original(photo).read_bytes() == jpeg(1)
    again, created_again = uploads.add("one", "b.jpg", jpeg(2))
    assert (again.id, again.name, created, created_again) == (photo.id, "b.jpg", True, False)
    assert library.index()["far"] == Content.objects.count() == 1
    assert [path.name for path in settings.DATA_DIR.glob("uploads/*/*/*")] == ["b.jpg"]


@pytest.mark.parametrize("name", ["../../a.jpg", "..", "", "C:\\x\\a\0.jpg", "é" * 500])
def test_any_name_stays_in_the_uploads_folder(library, settings, name):
    photo, _ = uploads.add("../id", name, jpeg())
    assert catalogue.original(photo).resolve().parents[2] == settings.DATA_DIR / "uploads"


def test_a_photo_in_a_folder_cannot_be_removed(library):
    file = library.write("a.jpg", jpeg())
    library.index()
    with pytest.raises(IndexerError, match="Only uploads"):
        uploads.remove(Photo.objects.get())
    assert file.exists()


@pytest.mark.parametrize(("name", "kept"), [("NUL.jpg", "_NUL.jpg"), ("null.jpg", "null.jpg")])
def test_no_upload_is_named_like_a_device_of_windows(library, name, kept):
    assert catalogue.original(uploads.add("one", name, jpeg())[0]).name == kept


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL syncs every commit")
def test_a_file_is_deleted_only_after_a_commit_that_outlasts_a_power_cut(library, monkeypatch):
    normal, full, levels = [(1,)], [(2,)], []
    monkeypatch.setattr(
        uploads.shutil, "rmtree", lambda *_, **__: levels.append(sql.rows("PRAGMA synchronous"))
    )
    uploads.add("one", "a.jpg", jpeg(1))
    uploads.remove(uploads.add("one", "a.jpg", jpeg(2))[0])
    monkeypatch.undo()
    assert (levels, sql.rows("PRAGMA synchronous")) == ([full, full], normal)

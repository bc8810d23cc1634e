import pytest

from indexer import folders, scanning
from indexer.errors import IndexerError
from indexer.models import Evidence, Folder, Photo
from tests.indexer.pictures import jpeg


@pytest.mark.parametrize(
    ("path", "message"), [("nope", "no folder"), ("a.jpg", "is a file"), ("\0", "usable path")]
)
def test_what_cannot_be_added(library, path, message):
    library.write("a.jpg", jpeg())
    with pytest.raises(IndexerError, match=message):
        folders.add(library.root / path)


def test_the_data_folder_cannot_be_added(library, settings):
    with pytest.raises(IndexerError, match="own data folder"):
        folders.add(settings.DATA_DIR)


def test_nested_folders_hold_each_file_once(library, tmp_path):
    library.write("trip/a.jpg", jpeg())
    library.write("../b.jpg", jpeg(1))
    assert folders.add(library.root / "trip") == library.folder
    folders.add(tmp_path)
    library.index()
    assert [folder.file_count for folder in folders.listed()] == [1, 1]


def test_excluding_takes_effect_at_once_and_can_be_undone_for_free(library):
    library.write("private/a.jpg", jpeg())
    library.index()
    ids = library.ids()
    folders.add(library.root, ["private/"])
    assert library.status() == {}
    folders.set_excludes(library.folder, [])
    assert (library.index(), library.ids()) == ({}, ids)


@pytest.mark.parametrize("pattern", ["!", "a\0", "*a" * 20, "[z-a]"])
def test_a_bad_pattern_is_refused(library, pattern):
    with pytest.raises(IndexerError, match="not an exclude pattern"):
        folders.set_excludes(library.folder, [pattern])


def test_forgetting_spares_the_files_and_copies_elsewhere(library, tmp_path, settings):
    private = library.write("private.jpg", jpeg(1))
    library.write("a.jpg", jpeg())
    library.index()
    library.write("../other/copy.jpg", jpeg())
    folders.add(tmp_path / "other")
    library.index()
    assert folders.forget(library.folder) == 2
    assert private.exists()
    assert (Photo.with_gone.get().name, Evidence.objects.count()) == ("copy.jpg", 3)
    assert len(list(settings.DATA_DIR.rglob("*.jpg"))) == Folder.objects.count() == 1


def test_forgetting_only_what_is_offline(library):
    file = library.write("a.jpg", jpeg())
    library.index()
    file.unlink()
    library.index()
    assert folders.forget(library.folder, only_offline=True) == 1
    assert (library.status(), Folder.objects.count()) == ({}, 1)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("*.jpg", "trip/A.JPG"),
        ("private", "2020/Private/a.jpg"),
        ("\ufeff private/ \r", "private/a.jpg"),
        ('"old scans"', "old scans/a.jpg"),
        ("2020\\private\\", "2020/private/a.jpg"),
        ("./private", "private/a.jpg"),
        ("{root}/private/", "private/a.jpg"),
        ("{root}/private/*.jpg", "private/a.jpg"),
        ("photos/private", "private/a.jpg"),
        ("~/photos/private", "private/a.jpg"),
        ("\xe9t\xe9", "e\u0301te\u0301/a.jpg"),
        ("[2019] Rome/", "[2019] Rome/a.jpg"),
        ("201[89]/", "2019/a.jpg"),
        ("#1", "#1/a.jpg"),
    ],
)
def test_a_pattern_matches_as_people_type_it(library, tmp_path, monkeypatch, pattern, path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    library.write(path, b"")
    library.write("kept/b.png", b"")
    scanning.scan()
    folders.add(library.root, [pattern.format(root=library.root), ""])
    assert list(library.ids()) == ["b.png"]
    scanning.scan()
    assert list(library.ids()) == ["b.png"]

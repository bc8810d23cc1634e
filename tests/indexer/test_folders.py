from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from indexer import catalogue, folders, scanning, walking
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
    assert [folder.file_count for folder in folders.listed()] == [2]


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


@pytest.mark.parametrize("name", ["2020", "[2020] 100% *"])
def test_a_parent_absorbs_a_folder_with_its_ids_and_patterns(library, tmp_path, name):
    inner = (parent := tmp_path / "parent") / name
    paths = ["kept.jpg", "private/a.jpg", "x/raw/b.jpg", "top.jpg", "x/top.jpg", "../raw/c.jpg"]
    for seed, path in enumerate(paths):
        library.write(inner / path, jpeg(seed))
    folders.add(inner, ["raw/", "/top.jpg"])
    library.index()
    ids = library.ids()
    del ids["a.jpg"]
    folder = folders.add(parent, ["private/"])
    assert (folders.listed(), library.ids()) == ([folder, library.folder], ids)
    assert library.index() == {"glance": 1, "near": 1, "far": 1}
    assert library.ids().items() - ids.items() == {("c.jpg", library.ids()["c.jpg"])}
    assert folders.forget(folder) == 3
    assert not Photo.with_gone.exists()


def test_an_absorbed_folder_that_is_offline_keeps_its_photos(library, tmp_path):
    file = library.write("a.jpg", jpeg())
    library.write("../b.jpg", jpeg(1))
    library.index()
    file.unlink()
    library.index()
    folders.add(tmp_path)
    library.index()
    assert library.status() == {"photos": 2, "searchable": 2, "studied": 2, "offline": 1}


def test_a_pattern_that_another_folder_would_defeat_is_refused(library):
    library.write("2020/private/a.jpg", jpeg())
    folder = folders.add(library.root, ["2020/"])
    inner = folders.add(library.root / "2020")
    library.index()
    with pytest.raises(IndexerError, match="2020, which is a folder of its own"):
        folders.add(library.root, ["private/"])
    assert folders.within(folder) == [inner]
    folders.set_excludes(folder, ["private/"])
    assert (folders.listed(), library.status()) == ([folder], {})


def test_forgetting_erases_excluded_and_deleted_photos_too(library, tmp_path, settings):
    paths = ["a.jpg", "private/b.jpg", "deleted.jpg", "../photos2/c.jpg", "../photos2/deleted.jpg"]
    files = [library.write(path, jpeg(seed)) for seed, path in enumerate(paths)]
    folders.add(tmp_path / "photos2")
    library.index()
    for file in files[2], files[4]:
        file.unlink()
    folders.set_excludes(library.folder, ["private/"])
    library.index()
    folders.forget(library.folder)
    assert [Path(photo.path).parent.name for photo in Photo.with_gone.all()] == ["photos2"] * 2
    assert (Evidence.objects.count(), len(list(settings.DATA_DIR.rglob("*.jpg")))) == (6, 2)


def test_two_spellings_are_one_folder_where_case_is_ignored(library, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "samefile", lambda first, second: True)
    folder = folders.add(tmp_path / "PHOTOS", [str(tmp_path / "Photos/private")])
    assert (folders.listed(), folder.excludes) == ([library.folder], ["/private"])


def test_a_windows_root_is_searched_by_its_own_name(library, monkeypatch):
    library.write("trip/a.jpg", jpeg())
    library.index()
    Folder.objects.update(path=r"C:\Users\Ada\Pictures")
    monkeypatch.setattr(catalogue, "PurePath", PureWindowsPath)
    assert next(catalogue.records(catalogue.searchable_ids())).folders == ["Pictures/trip"]


@pytest.mark.parametrize(("tag", "linked"), [(0xA0000003, True), (0, False)])
def test_a_windows_junction_is_a_link(monkeypatch, tag, linked):
    status = SimpleNamespace(st_reparse_tag=tag)
    entry = SimpleNamespace(is_symlink=lambda: False, stat=lambda follow_symlinks: status)
    monkeypatch.setattr(walking, "sys", SimpleNamespace(platform="win32"))
    assert walking.is_link(entry) == linked

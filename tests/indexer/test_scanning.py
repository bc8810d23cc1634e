import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from indexer import catalogue, folders, leases, scanning
from indexer.models import Change, File, Folder, Photo, Stage
from tests.indexer.pictures import jpeg


def test_what_is_left_out(library, settings):
    settings.DATA_DIR = library.root / "cbir-data"
    folders.set_excludes(library.folder, ["Screenshots/", "*.gif", "!keep.gif"])
    for path in (
        *(".hidden.jpg", ".git/a.jpg", "@eaDir/a.jpg", "deep/#recycle/a.jpg", "$RECYCLE.BIN/a.jpg"),
        *("Previews.lrdata/a.jpg", "cbir-data/a.jpg", "2020/Screenshots/a.jpg", "a.gif", "a.txt"),
        "Apple.photoslibrary/resources/derivatives/a.jpeg",
    ):
        library.write(path, jpeg())
    library.write("keep.gif", jpeg(1))
    library.write("Apple.photoslibrary/originals/UPPER.JPG", jpeg(2))
    os.mkfifo(library.root / "pipe.jpg")
    library.index()
    assert set(File.objects.values_list("name", flat=True)) == {"keep.gif", "UPPER.JPG"}


def test_links_are_followed_once_and_never_upwards(library, tmp_path):
    library.write("album/a.jpg", jpeg(1))
    library.write("../elsewhere/b.jpg", jpeg(2))
    library.write("../private.jpg", jpeg(3))
    links = {"loop": ".", "up": "..", "alias": "album", "x.jpg": "nowhere", "self": "self"}
    for name, target in (links | {"out": "../elsewhere", "again": "../elsewhere"}).items():
        (library.root / name).symlink_to(target)
    (tmp_path / "elsewhere/back").symlink_to(library.root)
    library.index()
    assert sorted(File.objects.values_list("name", flat=True)) == ["a.jpg", "b.jpg"]


@pytest.mark.parametrize("name", [b"no\xebl", "100% %EB 写真".encode(), b"a\nb\\c'\"<>"])
def test_any_name_works(library, name):
    file = library.write(os.fsdecode(name + b"/" + name + b".jpg"), jpeg())
    library.index()
    photo = Photo.objects.get(state="studied")
    assert photo.name == name.decode(errors="replace") + ".jpg"
    assert catalogue.original(photo) == file


def test_rescanning_unchanged_files_takes_few_queries(library, django_assert_max_num_queries):
    for number in range(300):
        library.write(f"{number % 30}/{number}.jpg", b"")
    scanning.scan()
    Change.objects.all().delete()
    with django_assert_max_num_queries(12):
        scanning.scan()
    assert library.status() == {"photos": 300, "pending": 300}
    assert not Change.objects.exists()


def test_a_file_still_being_copied_waits(library):
    file = library.write("a.jpg", jpeg()[:700])
    file.touch()
    scanning.scan(quiet_seconds=600)
    assert library.status() == {}
    library.index()
    assert library.status() == {"photos": 1, "failed": 1}
    library.write("a.jpg", jpeg())
    library.index()
    assert library.status() == {"photos": 1, "searchable": 1, "studied": 1}


@pytest.mark.parametrize("leaves_mount_point", [True, False])
def test_an_unplugged_root_keeps_everything(library, tmp_path, leaves_mount_point):
    library.write("album/a.jpg", jpeg())
    library.index()
    ids = library.ids()
    library.root.rename(tmp_path / "away")
    if leaves_mount_point:
        library.root.mkdir()
    library.index()
    assert library.status() == {"photos": 1, "searchable": 1, "studied": 1, "offline": 1}
    assert "Connect its drive" in Folder.objects.get().problem

    (tmp_path / "away").replace(library.root)
    assert library.index() == {}
    assert (library.ids(), Folder.objects.get().problem) == (ids, "")
    assert not Photo.objects.get().offline


def test_work_on_offline_photos_waits_for_them(library, tmp_path):
    library.write("a.jpg", jpeg())
    scanning.scan()
    library.root.rename(tmp_path / "away")
    library.run(leases.claim(Stage.STUDY, 1)[0])
    assert library.status() == {"photos": 1, "offline": 1}
    (tmp_path / "away").rename(library.root)
    library.index()
    assert library.status() == {"photos": 1, "searchable": 1, "studied": 1}


def test_photos_behind_a_dangling_link_are_offline(library, tmp_path):
    library.write("a.jpg", jpeg(1))
    library.write("../share/deep/b.jpg", jpeg(2))
    (library.root / "nas").symlink_to(tmp_path / "share")
    library.index()
    shutil.rmtree(tmp_path / "share")
    library.index()
    assert Photo.objects.get(offline=True).name == "b.jpg"


def test_photos_in_an_unreadable_directory_are_offline(library, monkeypatch):
    library.write("a.jpg", jpeg(1))
    library.write("locked/deep/b.jpg", jpeg(2))
    library.index()

    def scandir(path, real=os.scandir):  # chmod would not stop root
        if str(path).endswith("locked"):
            raise PermissionError
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    library.index()
    assert Photo.objects.get(offline=True).name == "b.jpg"
    assert "locked/ cannot be read" in Folder.objects.get().problem


def test_photos_behind_a_link_to_an_empty_mount_point_are_offline(library, tmp_path):
    library.write("a.jpg", jpeg(1))
    file = library.write("../share/b.jpg", jpeg(2))
    (link := library.root / "nas").symlink_to(tmp_path / "share")
    library.index()
    file.unlink()
    library.index()
    assert Photo.objects.get(offline=True).name == "b.jpg"
    link.unlink()
    library.index()
    assert list(library.ids()) == ["a.jpg"]


@pytest.mark.parametrize("drive", ["", "drives/usb"])
def test_photos_on_an_unmounted_drive_are_offline(library, tmp_path, monkeypatch, drive):
    mounted = [SimpleNamespace(mountpoint=str(library.root / drive))]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounted)  # mounting takes root
    first, second = (library.write(Path(drive, "2020", f"{n}.jpg"), jpeg(n)) for n in (1, 2))
    library.index()
    first.unlink()
    library.index()
    assert list(library.ids()) == ["2.jpg"]

    unplugged = mounted.pop()
    second.parent.rename(tmp_path / "away")
    library.write("stray.jpg", jpeg(3))
    for _ in range(2):
        library.index()
        assert Photo.objects.get(offline=True).name == "2.jpg"
        assert "Connect its drive" in Folder.objects.get().problem

    mounted.append(unplugged)
    (tmp_path / "away").rename(second.parent)
    Change.objects.all().delete()
    assert (library.index(), Folder.objects.get().problem) == ({}, "")
    assert library.status() == {"photos": 2, "searchable": 2, "studied": 2}
    assert not Change.objects.exists()


def test_a_peek_finds_new_files_and_lists_no_other_directory(library, monkeypatch):
    for path in "old/a.jpg", "trip/b.jpg", "trip/day/c.jpg":
        library.write(path, path.encode())
    for directory in library.root.rglob(""):
        os.utime(directory, (0, 0))  # or a write within the same tick would leave its time as it is
    walks, listed = scanning.scan(), []
    library.write("trip/new/deep/d.jpg", b"d")
    (growing := library.write("trip/e.jpg", b"e")).touch()
    monkeypatch.setattr(
        os, "scandir", lambda path, real=os.scandir: listed.append(path) or real(path)
    )

    scanning.peek(walks, quiet_seconds=600)
    assert sorted(library.ids()) == ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]
    os.utime(growing, (0, 0))
    for _ in range(2):
        scanning.peek(walks, quiet_seconds=600)
    assert "e.jpg" in library.ids()
    assert [Path(path).name for path in listed] == ["trip", "new", "deep", "trip"]


def test_a_peek_never_uses_patterns_that_are_out_of_date(library):
    walks = scanning.scan()
    folders.set_excludes(library.folder, ["private/"])
    library.write("private/a.jpg", jpeg())
    scanning.peek(walks)
    assert library.ids() == {}

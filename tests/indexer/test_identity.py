"""Which files are one photo, what is analysed again, and which ids last."""

import os
import random
from collections import defaultdict
from datetime import timedelta

import pytest
from PIL import ExifTags, Image

from indexer import audit, catalogue, folders, housekeeping, jobs, leases, scanning, thumbnails
from indexer.decoding import opened
from indexer.models import Change, Content, File, Photo, Stage
from tests.indexer.pictures import dng, jpeg, keywords, picture, xmp

ONCE = {"glance": 1, "near": 1, "far": 1}
RAW = dng(picture(9, (600, 400)), size=(600, 400))


def test_identical_copies_are_one_photo(library):
    for number in range(20):
        library.write(f"{number % 2}/{number}.jpg", jpeg())
    assert library.index() == ONCE
    [record] = catalogue.records(catalogue.searchable_ids())
    assert (len(record.names), record.folders) == (20, ["photos/0", "photos/1"])
    assert library.status() == {"photos": 20, "searchable": 20, "studied": 20}


def test_files_that_differ_in_metadata_are_two_photos_analysed_once(library):
    library.write("a.jpg", jpeg(comment="one"))
    library.write("b.jpg", jpeg(comment="two"))
    assert library.index() == ONCE
    assert [record.studied for record in catalogue.records(library.ids().values())] == [True] * 2


def test_a_moved_file_is_not_even_read(library, tmp_path):
    file = library.write("old/a.jpg", jpeg())
    library.index()
    ids = library.ids()
    (other := tmp_path / "other").mkdir()
    folders.add(other)
    file.rename(other / "a.jpg")
    scanning.scan()
    assert library.status() == {"photos": 1, "searchable": 1, "studied": 1}
    assert (library.ids(), Photo.objects.get().path) == (ids, str(other / "a.jpg"))


@pytest.mark.parametrize("data", [jpeg(), jpeg(comment="edited")], ids=["same", "edited"])
@pytest.mark.parametrize("scans_between", [0, 1])
def test_an_id_survives_being_deleted_here_and_written_there(library, data, scans_between):
    library.write("stays.jpg", jpeg(1))
    file = library.write("a.jpg", jpeg())
    library.index()
    photo = library.ids()["a.jpg"]
    file.unlink()
    if scans_between:
        library.index()
        assert photo not in catalogue.searchable_ids()
    library.write("new/b.jpg", data)
    assert library.index() == {}
    assert library.ids()["b.jpg"] == photo
    assert library.status() == {"photos": 2, "searchable": 2, "studied": 2}


def test_editing_metadata_repeats_no_analysis(library):
    library.write("a.jpg", jpeg())
    library.index()
    ids = library.ids()
    library.write("a.jpg", jpeg(xmp=xmp(keywords("inside"))))
    assert library.index() == {}
    Change.objects.all().delete()
    sidecar = library.write("a.JPG.xmp", xmp(keywords("beside")))
    assert library.index() == {}
    assert Photo.objects.get(id=Change.objects.last().photo_id).keywords == ["beside", "inside"]
    sidecar.unlink()
    library.index()
    assert (library.ids(), Photo.objects.get().keywords) == (ids, ["inside"])


def test_editing_pixels_replaces_the_evidence(library):
    library.write("a.jpg", jpeg(1))
    library.index()
    ids, old = library.ids(), thumbnails.thumbnail(Photo.objects.get())
    library.write("a.jpg", jpeg(2))
    assert library.index() == ONCE
    assert (library.ids(), Content.objects.count(), old.exists()) == (ids, 1, False)


def test_a_file_edited_between_the_passes_is_glanced_at_again(library):
    library.write("a.jpg", jpeg(1))
    library.index(Stage.GLANCE)
    library.write("a.jpg", jpeg(2))
    while claimed := leases.claim(Stage.STUDY, 1):
        library.run(claimed[0])
    [record] = catalogue.records(catalogue.searchable_ids())
    scores = record.findings.scores
    assert scores["glance:1"] == pytest.approx(scores["near:1"], abs=0.002)


def test_raw_and_jpeg_are_one_photo_until_the_jpeg_goes(library):
    library.write("IMG_1.DNG", RAW)
    developed = library.write("IMG_1.jpg", jpeg())
    assert library.index() == ONCE
    assert (list(library.ids()), library.status()["studied"]) == (["IMG_1.jpg"], 2)
    developed.unlink()
    assert library.index() == ONCE
    assert list(library.ids()) == ["IMG_1.DNG"]


def test_a_raw_file_stands_in_for_a_broken_jpeg(library):
    library.write("a.dng", RAW)
    library.write("a.jpg", b"broken")
    for _ in range(2):
        library.index()
        states = dict(Photo.objects.values_list("name", "state"))
        assert states == {"a.dng": "studied", "a.jpg": "failed"}


def test_a_deleted_photo_is_purged_after_its_grace(library, monkeypatch):
    library.write("stays.jpg", jpeg(1))
    file = library.write("a.jpg", jpeg())
    library.index()
    file.unlink()
    library.index()
    housekeeping.tidy()
    assert Content.objects.count() == 2
    monkeypatch.setattr(housekeeping, "GRACE", timedelta(0))
    housekeeping.tidy()
    assert Content.objects.count() == Photo.with_gone.count() == 1


@pytest.mark.parametrize("seed", range(5))
def test_any_history_ends_with_one_photo_for_each_distinct_file(library, seed):
    chance = random.Random(seed)
    places = [directory + name for directory in ("", "x/", "x/y/") for name in ("a.jpg", "b.jpg")]
    files = [*(jpeg(n, comment=note) for n in range(3) for note in "12"), b"broken"]
    library.write("stays.jpg", jpeg(99))
    for _ in range(40):
        present = sorted(set(library.root.rglob("?.jpg")))
        action = chance.choice(["write", "write", "move", "delete", "scan", "batch"])
        if action == "write":
            library.write(chance.choice(places), chance.choice(files))
        elif action == "move" and present:
            (target := library.root / chance.choice(places)).parent.mkdir(
                parents=True, exist_ok=True
            )
            chance.choice(present).replace(target)
        elif action == "delete" and present:
            chance.choice(present).unlink()
        else:
            scanning.scan()
        if action == "batch" and (claimed := leases.claim(Stage.STUDY, 1)):
            library.run(claimed[0])
    library.index()

    assert {file.location for file in File.objects.all()} == set(library.root.rglob("*.jpg"))
    holders = defaultdict(set)
    for file in File.objects.all():
        data = file.location.read_bytes()
        assert file.photo.state == ("failed" if data == b"broken" else "studied")
        if data != b"broken":
            with opened(data) as opened_file:
                assert file.photo.content.digest == opened_file.content_digest
            holders[data].add(file.photo_id)
    assert sorted(photo for ids in holders.values() for photo in ids) == catalogue.searchable_ids()
    assert all(len(ids) == 1 for ids in holders.values())
    assert list(audit.repair()) == []


def test_copies_do_not_follow_a_file_that_is_overwritten_unseen(library):
    for name, seed in ("other.jpg", 2), ("x.jpg", 1), ("y.jpg", 1):
        library.write(name, jpeg(seed))
    library.index()
    library.write("x.jpg", jpeg(2))
    jobs.reindex()
    while claimed := leases.claim(Stage.STUDY, 1):
        library.run(claimed[0])
    library.index()
    photos = dict(File.objects.values_list("name", "photo"))
    assert photos["other.jpg"] == photos["x.jpg"] != photos["y.jpg"]


@pytest.mark.parametrize(("taken", "photos"), [("2010:05:06", 1), ("2021:05:06", 2)])
def test_namesakes_are_a_pair_only_if_taken_together(library, taken, photos):
    library.write("IMG_1.DNG", dng(picture(9, (600, 400)), size=(600, 400), taken="2010:05:06"))
    tags = Image.Exif()
    tags[ExifTags.Base.DateTime] = f"{taken} 12:00:01"
    library.write("IMG_1.JPG", jpeg(exif=tags))
    library.index()
    assert (len(library.ids()), library.index()) == (photos, {})


def test_the_log_of_changes_keeps_only_its_end(library, monkeypatch):
    library.write("a.jpg", jpeg())
    library.index()
    log = list(Change.objects.order_by("id"))
    housekeeping.tidy()
    assert Change.objects.count() == len(log) > 1
    monkeypatch.setattr(housekeeping, "GRACE", timedelta(0))
    housekeeping.tidy()
    assert list(Change.objects.all()) == log[-1:]


def _overwrite(library, seeds):
    for number, seed in enumerate(seeds):
        if seed is None:
            (library.root / f"{number}.jpg").unlink()
        elif seed != number:
            library.write(f"{number}.jpg", jpeg(seed))


@pytest.mark.parametrize("batch_size", [1, 32])
@pytest.mark.parametrize("scanned", [True, False], ids=["scanned", "unseen"])
@pytest.mark.parametrize(
    "seeds",
    [(1, 2, 3, 3), (None, 0, 1, 2, 3), (1, 2, 3, None), (1, 0, 3, 2), (0, 0, 1, 2)],
    ids=["copied down", "shifted up", "shifted down", "swapped", "copied up"],
)
def test_renumbered_files_keep_their_own_pictures(library, monkeypatch, seeds, scanned, batch_size):
    for number in range(4):
        library.write(f"{number}.jpg", jpeg(number))
    library.index()
    monkeypatch.setitem(leases.PHOTOS_A_THREAD, Stage.GLANCE, batch_size)
    _overwrite(library, seeds)
    if not scanned:
        jobs.reindex()
        while claimed := leases.claim(Stage.STUDY, 1):
            library.run(claimed[0])
    library.index()
    for file in File.objects.all():
        with opened(file.location) as held:
            assert (file.photo.state, file.photo.content.digest) == ("studied", held.content_digest)
    assert len(catalogue.searchable_ids()) == len(set(seeds) - {None})


def test_swapped_files_leave_their_ids_with_their_names(library):
    for number in range(2):
        library.write(f"{number}.jpg", jpeg(number))
    library.index()
    ids = library.ids()
    _overwrite(library, (1, 0))
    assert (library.index(), library.ids()) == ({}, ids)


def test_a_rotten_copy_fails_alone(library):
    rotten = library.write("a.jpg", jpeg())
    library.write("b.jpg", jpeg())
    library.index()
    photo, before = library.ids()["a.jpg"], rotten.stat()
    rotten.write_bytes(bytes(before.st_size))
    os.utime(rotten, ns=(before.st_atime_ns, before.st_mtime_ns))
    jobs.reindex()
    library.index()
    assert dict(Photo.objects.values_list("name", "state")) == {
        "a.jpg": "failed",
        "b.jpg": "studied",
    }
    assert library.ids()["b.jpg"] == photo

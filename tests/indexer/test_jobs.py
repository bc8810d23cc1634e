import gc
import threading
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.db.models import F
from PIL import Image

from indexer import batch, catalogue, jobs, leases, recording, scanning, sql
from indexer.decoding.jpeg import Jpeg
from indexer.errors import IndexerError
from indexer.models import Job, Lease, Photo, Stage
from indexer.progress import backlog
from indexer.vision.evidence import Findings
from tests.indexer.pictures import encode, jpeg, picture


@pytest.fixture
def five(library):
    for number, path in enumerate(["0.jpg", "1.jpg", "trip/2.jpg", "trip/day/3.jpg", "Trip/4.jpg"]):
        library.write(path, jpeg(number))
    scanning.scan()
    return library


def claim():
    lease, batch = leases.claim(Stage.STUDY, 1)
    return lease, [job.photo.name for job in batch]


def test_every_glance_comes_first_then_what_searches_found(five):
    assert five.index(Stage.GLANCE) == {"glance": 5}
    jobs.prioritise([five.ids()["3.jpg"]])
    five.write("new.jpg", jpeg(9))
    scanning.scan()
    assert claim()[1] == ["new.jpg"]
    assert claim()[1][0] == "3.jpg"


def test_pausing(five):
    jobs.pause()
    assert (five.index(), backlog()["paused"]) == ({}, True)
    jobs.resume()
    assert five.index()["far"] == 5


def test_time_left_follows_the_backlog(five):
    assert (backlog()["to_glance"], backlog()["seconds_left"]) == (5, None)
    five.index(Stage.GLANCE)
    assert (backlog()["to_glance"], backlog()["to_study"]) == (0, 5)
    assert backlog()["seconds_left"] is not None
    five.index()
    assert (backlog()["to_study"], backlog()["seconds_left"]) == (0, 0)


def test_reindexing_keeps_ids_and_keeps_photos_searchable(five):
    five.index()
    ids = five.ids()
    assert jobs.reindex() == 5
    assert five.status() == {"photos": 5, "searchable": 5, "studied": 5, "pending": 5}
    assert five.index(Stage.GLANCE) == {"glance": 5}
    assert five.status()["studied"] == 5
    assert five.index() == {"near": 5, "far": 5}
    assert five.ids() == ids


def test_requests_to_reindex_add_up(five):
    five.index()
    jobs.reindex(photo=Photo.objects.first(), analyser="glance")
    jobs.reindex(folder=five.folder, analyser="far")
    assert five.index() == {"glance": 1, "far": 5}
    with pytest.raises(IndexerError, match="glance, near, far"):
        jobs.reindex(analyser="nope")


@pytest.mark.parametrize(("path", "count"), [("", 5), ("trip", 2), ("trip/2.jpg", 1)])
def test_manage_py_reindexes_a_path(five, path, count):
    five.index()
    call_command("reindex", str(five.root / path), analyser="near")
    assert five.index() == {"near": count}
    with pytest.raises(CommandError, match="No indexed photo"):
        call_command("reindex", str(five.root / "tri"))


@pytest.mark.parametrize("name", ["glance", "far"])
def test_an_upgrade_redoes_one_analyser_while_old_evidence_serves(five, name):
    five.index()
    five.analysers[name].version = "2"
    jobs.queue_overdue()
    record = next(catalogue.records(catalogue.searchable_ids()))
    assert record.studied and f"{name}:1" in record.findings.scores
    assert five.index() == {name: 5}
    assert f"{name}:2" in next(catalogue.records([record.id])).findings.scores


def test_an_upgrade_of_every_analyser_queues_each_photo_once(five, monkeypatch):
    five.index()
    for analyser in five.analysers.values():
        analyser.version = "2"
    queued, enqueue = [], jobs.enqueue
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "enqueue", lambda ids, *how: queued.extend(ids) or enqueue(ids, *how))
        jobs.queue_overdue()
    assert sorted(queued) == catalogue.searchable_ids()
    assert five.index() == dict.fromkeys(five.analysers, 5)


def test_a_photo_that_breaks_an_analyser_fails_alone_and_can_be_retried(five, monkeypatch):
    five.write("odd.png", encode(picture(size=(7, 7)), "PNG"))
    find = five.analysers["glance"].find
    with monkeypatch.context() as patch:
        patch.setattr(
            five.analysers["glance"], "find", lambda v: 1 / (v.image.width - 7) and find(v)
        )
        five.index()
    assert "ZeroDivisionError" in Photo.objects.get(state="failed", name="odd.png").error
    assert (five.status()["studied"], five.index()) == (5, {})
    assert jobs.retry() == 1
    five.index()
    assert five.status() == {"photos": 6, "searchable": 6, "studied": 6}


def test_an_analyser_that_always_breaks_fails_no_photo(five, monkeypatch):
    monkeypatch.setattr(five.analysers["glance"], "find", lambda view: 1 / 0)
    with pytest.raises(IndexerError, match="do not run on this machine"):
        five.index()
    assert five.status() == {"photos": 5, "pending": 5}


def test_only_a_photo_that_crashes_alone_is_charged(five):
    leases.blame(lease := claim()[0], "crashed")
    leases.release(lease)
    for _ in range(leases.MAX_ATTEMPTS):
        assert "failed" not in five.status()
        lease, [name] = claim()
        leases.blame(lease, "crashed")
        leases.release(lease)
    five.index()
    assert Photo.objects.get(state="failed").name == name
    assert five.status()["studied"] == 4


def test_a_lease_is_taken_back_when_its_owner_is_dead_or_its_time_is_up(five):
    claim()
    assert leases.claim(Stage.STUDY, 1) is None
    Lease.objects.update(born=F("born") - 100)
    assert len(claim()[1]) == 5
    Lease.objects.update(machine="another", born=0)
    assert leases.claim(Stage.STUDY, 1) is None
    Lease.objects.update(expires=F("expires") - 2 * leases.TERM)
    assert len(claim()[1]) == 5
    assert not Job.objects.filter(suspect=True).exists()


def test_a_worker_that_lost_its_lease_writes_nothing(five, monkeypatch):
    lease, _ = claim()
    record = recording.record
    monkeypatch.setattr(recording, "record", lambda *args: (jobs.reindex(), record(*args)))
    five.run(lease)
    assert five.status() == {"photos": 5, "pending": 5}


def test_trouble_with_the_database_fails_no_photo(five, monkeypatch):
    def unreachable(*query):
        raise OperationalError("the server closed the connection")

    with monkeypatch.context() as patch, pytest.raises(IndexerError, match="database is running"):
        patch.setattr(sql, "rows", unreachable)
        five.index()
    assert five.status() == {"photos": 5, "pending": 5}


def test_as_many_photos_are_analysed_at_once_as_there_are_cores(five, monkeypatch, settings):
    settings.THREADS = 2
    five.write("5.jpg", jpeg(5))
    find, together, inside, crowds = five.analysers["glance"].find, threading.Barrier(2), [], []

    def in_twos(view):
        inside.append(view)
        together.wait(60)
        crowds.append(len(inside))
        together.wait(60)
        inside.remove(view)
        return find(view)

    monkeypatch.setattr(five.analysers["glance"], "find", in_twos)
    assert five.index(Stage.GLANCE) == {"glance": 6}
    assert set(crowds) == {2}


def test_batches_leave_no_pictures_in_memory(library):
    def pictures():
        gc.collect()
        return sum(type(thing) in (Image.Image, Jpeg, Findings) for thing in gc.get_objects())

    library.write("first.jpg", jpeg())
    library.index()
    before = pictures()
    for number in range(40):
        library.write(f"{number}.jpg", jpeg(number)[: 700 if number % 4 == 0 else None])
    assert library.index()["far"] == 30
    assert pictures() <= before


def test_a_worker_that_lacks_the_photos_says_so(five, tmp_path):
    five.root.rename(tmp_path / "elsewhere")
    with pytest.raises(IndexerError, match=r"0\.jpg cannot be read.*same path"):
        five.run(claim()[0], remote=True)
    (tmp_path / "elsewhere").rename(five.root)
    assert five.index()["far"] == 5


def test_a_file_is_read_once_it_may_be(five, monkeypatch):
    def guarded(path, *args, real=Path.open, **options):  # chmod would not stop root
        if path.name == "1.jpg":
            raise PermissionError
        return real(path, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", guarded)
        five.index()
    assert "read access" in Photo.objects.get(state="failed").error
    assert five.index() == {"glance": 1, "near": 1, "far": 1}


def test_a_vast_picture_waits_until_its_worker_has_the_whole_machine(five, monkeypatch, settings):
    settings.THREADS = 2
    monkeypatch.setattr("indexer.decoding.picture.VAST_PIXELS", 100 * 100)
    five.write("0 vast.jpg", encode(picture(size=(200, 200))))
    scanning.scan()
    while claimed := leases.claim(Stage.GLANCE, 1, sharers=2):
        batch.run(claimed[0].id, 1, lambda: None, remote=False)
        leases.release(claimed[0])
    assert five.runs == {"glance": 5}
    assert five.index(Stage.GLANCE) == {"glance": 1}

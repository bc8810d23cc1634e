"""The real models, in real processes, which are killed, crashed, hung and starved of disk."""

import os
import resource
import shutil
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from indexer import folders, leases, scanning, worker
from indexer.models import Job, Photo, Stage
from tests.indexer.pictures import jpeg
from tests.indexer.processes import answers, is_dead, kill, rows, running, status, until
from tests.library import cbir, environment

CRASH_ON_OPENING = """
import os, sys
sys.addaudithook(lambda event, args: event == "open" and "poison" in str(args[0]) and os.abort())
"""
STALL = "import os, time; os.statvfs = lambda path: time.sleep(600)"


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for number in range(3):
        (folder / f"{number}.jpg").write_bytes(jpeg(number))
    return folder


def test_kills_and_rivals_lose_nothing_and_double_nothing(indexed_once, samples, tmp_path):
    data = tmp_path / "data"
    with running(data, "index", samples) as process:
        until(lambda: rows(data, "SELECT 1 FROM indexer_lease"))
        children = until(psutil.Process(process.pid).children)
        process.kill()
        until(lambda: all(map(is_dead, children)))
    with running(data, "index", samples, CBIR_THREADS="1") as process:
        until(lambda: rows(data, "SELECT 1 FROM indexer_photo WHERE state = 'studied'"))
        kill(process)
    with running(data, "index", samples, CBIR_THREADS="1") as rival:
        cbir(data, "index", samples, CBIR_THREADS="1")
        assert rival.wait() == 0

    assert status(data) == status(indexed_once)
    assert answers(data) == pytest.approx(answers(indexed_once), abs=0.01)
    assert cbir(data, "check").stdout.startswith("Nothing is wrong.")


def test_a_file_that_crashes_its_decoder_is_set_aside(photos, tmp_path):
    (photos / "1-poison.jpg").write_bytes(jpeg(9))
    (tmp_path / "sitecustomize.py").write_text(CRASH_ON_OPENING)
    done = cbir(tmp_path / "data", "index", photos, "--glance", PYTHONPATH=str(tmp_path))
    assert "1-poison.jpg: It crashed the indexer (Abort" in done.stderr
    assert "3 searchable, 3 pending, 1 failed" in done.stdout
    assert "poison" not in cbir(tmp_path / "data", "index", "--glance").stderr


def test_a_file_that_hangs_its_decoder_is_set_aside(transactional_db, photos, monkeypatch):
    monkeypatch.setattr(worker, "PATIENCE", 3)
    monkeypatch.setattr(leases, "MAX_ATTEMPTS", 1)
    folders.add(photos)
    scanning.scan()
    (photos / "1.jpg").unlink()
    os.mkfifo(photos / "1.jpg")  # opening it blocks for ever
    with closing(worker.Worker()) as indexer:
        while indexer.step(Stage.GLANCE):
            pass
    assert "hung" in Photo.objects.get(name="1.jpg", state="failed").error
    assert Photo.objects.filter(state="glanced").count() == 2


def test_a_stalled_share_fails_no_photo(transactional_db, photos, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(STALL)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(worker, "PATIENCE", 3)
    folders.add(photos)
    scanning.scan()
    Job.objects.exclude(photo__name="1.jpg").delete()
    Job.objects.update(suspect=True, attempts=leases.MAX_ATTEMPTS - 1)
    with closing(worker.Worker()) as indexer:
        while indexer.step(Stage.GLANCE):
            pass
    assert Photo.objects.get(offline=True, state="pending").name == "1.jpg"


def test_missing_models_fail_no_photo(photos, tmp_path):
    nowhere = {"CBIR_MODEL_CACHE": str(tmp_path / "cache"), "CBIR_MODEL_SOURCE": str(tmp_path)}
    done = cbir(tmp_path / "data", "index", photos, check=False, **nowhere)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    after = status(tmp_path / "data")
    assert (after["pending"], after["failed"]) == (3, 0)
    assert "CBIR_MODEL_SOURCE" in after["problem"]


def test_a_full_disk_gives_one_message_and_harms_nothing(indexed, photos):
    for number in range(300):
        shutil.copyfile(photos / "0.jpg", photos / f"{number}{'-long' * 40}.jpg")
    done = subprocess.run(
        [sys.executable, "-m", "cbir", "index", photos, "--glance"],
        env=environment(indexed),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "disk is not full" in done.stderr
    assert "311 searchable" in cbir(indexed, "index", photos, "--glance").stdout
    assert cbir(indexed, "check").stdout.startswith("Nothing is wrong.")

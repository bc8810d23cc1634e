"""Many glances are shared among processes, with the real models."""

import signal

import psutil
import pytest

from indexer.crew import WORTH_A_START, Crew
from tests.indexer.pictures import jpeg
from tests.indexer.processes import is_dead, rows, running, status, until
from tests.library import cbir

PHOTOS = 3 * WORTH_A_START
EVIDENCE = """SELECT digest, findings FROM indexer_evidence
    JOIN indexer_content ON content_id = indexer_content.id ORDER BY digest"""


@pytest.fixture
def photos(tmp_path):
    """The last six are copies of the first, and so fall to another process."""
    (folder := tmp_path / "photos").mkdir()
    for number in range(PHOTOS):
        (folder / f"{number:03}.jpg").write_bytes(jpeg(number % (PHOTOS - 6)))
    return folder


def indexers(process):
    """Its two indexing processes, once both have started."""

    def both():
        children = psutil.Process(process.pid).children()
        found = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
        return len(found) == 2 and found

    return until(both)


def test_two_processes_find_what_one_would_though_one_is_killed(photos, tmp_path):
    alone, shared = tmp_path / "alone", tmp_path / "shared"
    cbir(alone, "index", photos, "--glance", CBIR_THREADS="1")
    with running(shared, "index", photos, "--glance", CBIR_THREADS="2") as process:
        indexers(process)[-1].kill()
        assert process.wait() == 0

    assert status(shared)["searchable"] == PHOTOS
    assert rows(shared, EVIDENCE) == rows(alone, EVIDENCE)
    assert rows(shared, "SELECT COUNT(*) FROM indexer_photo") == [(PHOTOS - 6,)]


def test_an_interruption_stops_them_all_and_blames_no_photo(photos, tmp_path):
    data = tmp_path / "data"
    with running(data, "index", photos, CBIR_THREADS="2") as process:
        children = indexers(process)
        process.send_signal(signal.SIGINT)
        process.wait(30)
        assert all(map(is_dead, children))

    assert rows(data, "SELECT 1 FROM indexer_job WHERE suspect OR lease_id IS NOT NULL") == []


@pytest.mark.parametrize("cores", [1, 2, 10, 20])
def test_every_core_is_in_some_share(settings, cores):
    settings.THREADS = cores
    assert sum(share.threads for share in Crew()._shares) == cores


def test_missing_models_give_one_message_however_many_meet_it(photos, tmp_path):
    nowhere = {"CBIR_MODEL_CACHE": str(tmp_path / "cache"), "CBIR_MODEL_SOURCE": str(tmp_path)}
    done = cbir(tmp_path / "data", "index", photos, check=False, CBIR_THREADS="2", **nowhere)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert status(tmp_path / "data")["pending"] == PHOTOS

"""A share that stalls is played by calls that block on any path under it."""

import os
import shutil
import threading
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.utils import timezone

from cbir import server
from cbir.commands.serve import command as serve_command
from indexer import catalogue, folders, scanning, stalls
from indexer.errors import PhotoOffline
from indexer.models import Folder, Library, Photo
from indexer.supervisor import Supervisor
from tests.indexer.pictures import jpeg
from tests.indexer.processes import until

CALLS = (os, "stat"), (os, "lstat"), (os, "scandir"), (Path, "open")


class Share:
    def __init__(self, root, monkeypatch):
        self.root, self.answering, self.blocked = root, threading.Event(), []
        self._patch = monkeypatch.setattr

    def stall(self, calls=CALLS):
        for owner, name in calls:
            self._patch(owner, name, self._blocking(getattr(owner, name)))

    def _blocking(self, real):
        def call(path, *args, **options):
            if str(path).startswith(str(self.root)) and not self.answering.is_set():
                self.blocked.append(threading.current_thread())
                assert self.answering.wait(20)
            return real(path, *args, **options)

        return call

    def recover(self):
        self.answering.set()
        for thread in self.blocked:
            thread.join()

    @property
    def problem(self):
        return Folder.objects.get(path=str(self.root)).problem


@pytest.fixture
def share(library, tmp_path, monkeypatch):
    monkeypatch.setattr(stalls, "PATIENCE", 1)
    library.write("local.jpg", jpeg(1))
    library.write("../nas/2020/remote.jpg", jpeg(2))
    folders.add(tmp_path / "nas")  # which is scanned first
    library.index()
    share = Share(tmp_path / "nas", monkeypatch)
    yield share
    share.recover()


@pytest.mark.parametrize("calls", [CALLS, [(os, "scandir")]])
def test_other_folders_are_scanned_and_the_share_loses_nothing(library, share, calls):
    remote = library.ids()["remote.jpg"]
    (library.root / "local.jpg").unlink()
    shutil.copy2(share.root / "2020/remote.jpg", library.root / "copy.jpg")  # as if it had moved
    share.stall(calls)
    for _ in range(3):
        scanning.scan()
    assert dict(Photo.objects.values_list("name", "offline")) == {
        "copy.jpg": False,
        "remote.jpg": True,
    }
    assert "stopped answering" in share.problem
    assert len(share.blocked) == 1

    share.recover()
    assert library.index() == {}
    assert (list(library.ids().values()), share.problem) == ([remote], "")
    assert "offline" not in library.status()


def test_a_peek_passes_over_it(library, share):
    walks = scanning.scan()
    os.utime(library.write("new.jpg", jpeg(3)).parent, (0, 0))
    share.stall()
    scanning.peek(walks)
    assert "new.jpg" in library.ids()


def test_files_that_cannot_be_compared_are_not_paired(library, share):
    library.write(share.root / "2020/remote.dng", b"raw")
    share.stall([(Path, "open")])
    scanning.scan()
    assert "remote.dng" in library.ids()
    assert "stopped answering" in share.problem


def test_an_original_is_refused_and_not_waited_for(library, share):
    library.write(share.root / "deeper/other.jpg", b"other")
    scanning.scan()
    share.stall()
    for name in "remote.jpg", "other.jpg":
        with pytest.raises(PhotoOffline):
            catalogue.original(Photo.objects.get(name=name))
    assert len(share.blocked) == 1


@pytest.fixture
def serve(monkeypatch):
    """The command up to the point at which it would take requests."""
    monkeypatch.setattr(server, "run", lambda *args: None)
    monkeypatch.setattr(server, "interrupt_on", lambda *signals: None)
    options = ["--port=0", "--no-browser", "--no-indexing"]
    return lambda path: CliRunner().invoke(serve_command, [str(path), *options])


def test_a_known_folder_is_served_without_waiting_for_it(share, serve):
    share.stall()
    assert "Sign in" in serve(share.root).output
    assert not share.blocked


@pytest.mark.parametrize("calls", [CALLS, [(os, "scandir")]])
def test_a_new_folder_that_does_not_answer_is_refused(share, serve, calls):
    folders.forget(folders.find(share.root))
    share.stall(calls)
    assert "is not answering" in str(serve(share.root).exception)


def test_the_wait_does_not_put_off_the_next_scan(library, share, monkeypatch):
    def rest():
        return (Library.get().next_scan - timezone.now()).total_seconds()

    monkeypatch.setattr(stalls, "PATIENCE", 3)  # which as work would earn a minute's rest
    share.stall()
    with Supervisor():
        until(lambda: share.problem)
        until(lambda: rest() < 1800)
        assert rest() < 45


def test_a_slow_share_is_not_taken_for_a_stalled_one(library, share, monkeypatch):
    for number in range(15):
        library.write(share.root / f"{number}/a.jpg", bytes(number))
    monkeypatch.setattr(os, "scandir", lambda path, real=os.scandir: time.sleep(0.1) or real(path))
    scanning.scan()
    assert (library.status()["photos"], share.problem) == (17, "")

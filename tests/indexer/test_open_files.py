"""Windows is played by refusing to replace or delete any file that this process has open."""

import threading
from pathlib import Path

import psutil
import pytest

from cbir.search import publisher, search
from cbir.search.index import manifest
from indexer import thumbnails
from tests.indexer.pictures import picture
from tests.library import add_photo, region


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    def refusing(real):
        def call(*paths, **options):
            if str(paths[-1]) in {file.path for file in psutil.Process().open_files()}:
                raise PermissionError(13, "The file is being used by another process")
            return real(*paths, **options)

        return call

    for name in "replace", "unlink":
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))


def test_a_change_is_published_once_a_search_has_read_the_manifest(db):
    publisher.publish()
    add_photo("dog.jpg", region("object:dog"))
    reading = manifest.location().open("rb")
    threading.Timer(0.5, reading.close).start()
    publisher.publish()
    assert search("dog").count == 1


def test_a_thumbnail_that_is_being_sent_stops_neither_saving_nor_sweeping():
    path = thumbnails.save("ab12", "small", picture())
    with path.open("rb"):
        assert thumbnails.save("ab12", "small", picture()) == path
        thumbnails.discard(["ab12"])
    assert list(path.parent.iterdir()) == [path]

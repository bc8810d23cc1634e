import os
import sqlite3
from contextlib import closing

import pytest

from indexer import audit, catalogue, thumbnails, uploads
from indexer.models import Evidence, File, Job, Photo, Stage
from tests.indexer.pictures import jpeg, picture
from tests.library import cbir


def test_damage_to_the_catalogue_is_repaired_once(library):
    for number in range(3):
        library.write(f"{number}.jpg", jpeg(number))
    library.index(Stage.GLANCE)
    first, second, third = Photo.objects.all()
    Evidence.objects.filter(content=first.content).update(findings=b"rot")
    File.objects.filter(photo=second).update(spare=True)
    Job.objects.filter(photo=third).delete()
    thumbnails.thumbnail(third).write_bytes(b"rot")
    os.utime(thumbnails.save("unused", "small", picture()), (0, 0))

    assert [line[-2:] for line in audit.repair()] == ["1.", "1.", "1.", "2."]
    assert list(audit.repair()) == []
    assert library.index() == {"glance": 1, "near": 3, "far": 3}


def test_a_lost_upload_is_reported(library):
    photo, _ = uploads.add("order-7", "a.jpg", jpeg())
    assert list(audit.losses()) == []
    catalogue.original(photo).unlink()
    assert "'order-7' is missing" in next(audit.losses())


def test_a_damaged_segment_is_rebuilt(indexed):
    segment = next(indexed.rglob("*.segment"))
    data = segment.read_bytes()
    segment.write_bytes(data[:-64] + bytes(byte ^ 0xFF for byte in data[-64:]))
    assert "rebuilt" in cbir(indexed, "check").stdout
    assert "cat.png" in cbir(indexed, "search", "cat").stdout


def test_a_damaged_database_names_the_remedy(indexed):
    with (indexed / "cbir.sqlite3").open("r+b") as file:
        file.seek(-20_000, os.SEEK_END)
        file.write(b"\xff" * 20_000)
    done = cbir(indexed, "check", check=False)
    assert done.returncode == 1
    assert "cbir restore" in done.stderr


@pytest.mark.parametrize("offset", [0, 100], ids=["header", "schema"])
def test_a_database_that_does_not_open_names_the_remedy(tmp_path, offset):
    with closing(sqlite3.connect(database := tmp_path / "cbir.sqlite3")) as connection:
        connection.execute("CREATE TABLE any (thing)")
    with database.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 50)
    done = cbir(tmp_path, "check", check=False)
    assert (done.returncode, "aside, then run `cbir restore`" in done.stderr) == (1, True)

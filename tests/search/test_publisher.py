"""The index follows the catalogue through changes, merges and damage."""

import random

import pytest

from cbir.search import publisher
from cbir.search.index import manifest, snapshot
from cbir.search.index.columns import from_fixed
from cbir.search.index.scores import strongest
from indexer import catalogue
from indexer.models import Change, Photo
from tests.library import add_photo, findings, region

pytestmark = pytest.mark.django_db


def dogs():
    index = publisher.current()
    ids, scores = index.fact("id"), from_fixed(strongest(index, ["object:dog"]))
    return sorted((int(ids[row]), round(float(scores[row]), 2)) for row in index.rows)


def segment_files():
    return sorted(manifest.location().parent.glob("*.segment"))


def restart():
    snapshot._load.cache_clear()
    snapshot._open_segments.clear()


def test_an_empty_library_has_an_empty_index():
    assert dogs() == []


def test_random_changes_leave_it_equal_to_a_simple_model():
    chance, model = random.Random(0), {}
    for step in range(250):
        p, action = chance.randrange(1, 100) / 100, chance.random()
        if action < 0.6 or not model:
            model[add_photo(f"{step}.jpg", region("object:dog", p=p))] = p
        else:
            photo = Photo.objects.get(id=chance.choice(sorted(model)))
            catalogue.note_changes([photo.id])
            if action < 0.85:
                redone = {"glance": findings(region("object:dog", p=p))}
                catalogue.store_evidence({photo.content.digest: redone}, {})
                model[photo.id] = p
            else:
                del model[photo.id]
                photo.delete()
        if chance.random() < 0.5:
            assert dogs() == sorted(model.items())
    assert dogs() == sorted(model.items())
    assert len(segment_files()) == len(publisher.current().segments) <= 10
    assert publisher.backlog() == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda: segment_files()[0].unlink(),
        lambda: segment_files()[0].write_bytes(b""),
        lambda: segment_files()[0].write_bytes(segment_files()[0].read_bytes()[:-40]),
        lambda: segment_files()[0].write_bytes(b"\xff" * 5000),
        lambda: manifest.location().unlink(),
        lambda: manifest.location().write_bytes(b"nonsense"),
    ],
    ids=["missing", "empty", "cut", "garbled", "no manifest", "garbled manifest"],
)
def test_a_search_rebuilds_what_cannot_be_read(damage):
    photo = add_photo("a.jpg", region("object:dog", p=0.9))
    publisher.publish()
    damage()
    restart()
    assert dogs() == [(photo, 0.9)]


def test_an_audit_finds_one_wrong_byte():
    photo = add_photo("a.jpg", region("object:dog", p=0.9))
    publisher.publish()
    assert publisher.audit() == []
    data = bytearray(segment_files()[0].read_bytes())
    data[-30] ^= 1
    segment_files()[0].write_bytes(data)
    assert "rebuilt" in publisher.audit()[0]
    assert dogs() == [(photo, 0.9)]


def test_two_data_folders_on_one_database_each_see_every_change(settings, tmp_path):
    photos = []
    for number in range(4):
        settings.DATA_DIR = tmp_path / str(number % 2)
        photos.append((add_photo(f"{number}.jpg", region("object:dog", p=0.9)), 0.9))
        assert dogs() == photos


def test_an_index_that_has_lost_its_place_in_the_log_is_rebuilt():
    first = add_photo("a.jpg", region("object:dog", p=0.9))
    publisher.publish()
    second = add_photo("b.jpg", region("object:dog", p=0.8))
    Change.objects.all().delete()
    third = add_photo("c.jpg", region("object:dog", p=0.7))
    assert dogs() == [(first, 0.9), (second, 0.8), (third, 0.7)]


def test_an_audit_finds_a_photo_that_was_never_published():
    publisher.publish()
    photo = add_photo("a.jpg", region("object:dog", p=0.9))
    Change.objects.all().delete()
    assert "wrong about 1 photos" in publisher.audit()[0]
    assert dogs() == [(photo, 0.9)]


def test_a_failed_write_loses_nothing(monkeypatch):
    first = add_photo("a.jpg", region("object:dog", p=0.9))
    publisher.publish()
    second = add_photo("b.jpg", region("object:dog", p=0.8))

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(manifest, "write", disk_full)
        assert dogs() == [(first, 0.9)]
    assert len(segment_files()) == 1
    assert dogs() == [(first, 0.9), (second, 0.8)]


def test_a_search_under_way_outlives_a_rebuild():
    add_photo("a.jpg", region("object:dog", p=0.9))
    before = publisher.current()
    publisher.rebuild()
    assert before.segments[0].name != publisher.current().segments[0].name
    assert from_fixed(strongest(before, ["object:dog"])) == pytest.approx([0.9], abs=1e-3)

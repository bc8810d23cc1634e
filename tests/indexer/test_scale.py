"""Everyday work must not grow with the library. SQLite counts its steps, so nothing is timed."""

import itertools

import pytest
from django.db import connection
from django.db.backends.signals import connection_created

from cbir.accounts.models import Account
from indexer import catalogue, jobs, leases, uploads
from indexer.models import Content, File, Folder, Job, Photo, Stage, State
from indexer.progress import progress
from tests.indexer.pictures import jpeg

CROWD = 3000


def steps(work):
    counter = itertools.count()

    def watch(connection, **_):
        connection.connection.set_progress_handler(lambda: next(counter) < 0, 1)

    connection_created.connect(watch)
    watch(connection)
    try:
        work()
    finally:
        connection_created.disconnect(watch)
        connection.connection.set_progress_handler(None, 1)
    return next(counter)


def crowd(*states):
    """In the folder of uploads, which no scan visits."""
    folder, _ = Folder.objects.get_or_create(path="")
    names = [f"{state}-{number}" for state in states for number in range(CROWD)]
    contents = Content.objects.bulk_create(Content(digest=name) for name in names)
    photos = Photo.objects.bulk_create(
        Photo(state=name.partition("-")[0], digest=name, content=content)
        for name, content in zip(names, contents, strict=True)
    )
    File.objects.bulk_create(
        File(folder=folder, name=photo.digest, photo=photo, size=photo.id, modified=photo.id)
        for photo in photos
    )
    waiting = [photo for photo in photos if photo.state == State.GLANCED]
    Job.objects.bulk_create(Job(photo=photo, stage=Stage.STUDY) for photo in waiting)


def a_day(library, day):
    edited, moved, deleted = (library.write(f"{day}/{n}.jpg", jpeg(10 * day + n)) for n in range(3))
    library.write(f"{day}/broken.jpg", b"broken")
    upload, _ = uploads.add(f"order-{day}", "a.jpg", jpeg(10 * day + 4))
    library.index(Stage.GLANCE)
    library.write(f"{day}/copy.jpg", moved.read_bytes())
    library.write(edited, jpeg(10 * day + 5))
    moved.rename(moved.with_name("moved.jpg"))
    deleted.unlink()
    library.index(Stage.GLANCE)
    jobs.reindex(photo=upload)
    library.index(Stage.GLANCE)
    jobs.prioritise([upload.id])
    library.run(leases.claim(Stage.STUDY, 1)[0])
    assert next(catalogue.records([upload.id])).studied
    uploads.remove(upload)


def test_scanning_claiming_and_recording_ignore_the_rest_of_the_library(library):
    alone = steps(lambda: a_day(library, 1))
    crowd(*set(State) - {State.FAILED})  # those are looked through once a run
    assert steps(lambda: a_day(library, 2)) - alone < 3 * CROWD


def test_the_status_does_not_count_finished_photos_one_by_one(library):
    crowd(State.STUDIED)
    assert steps(progress) < CROWD
    assert progress()["studied"] == CROWD


@pytest.mark.parametrize("query", ["", "state=studied", "folder={}"])
def test_a_later_page_of_photos_reads_only_its_own_rows(library, client, query):
    crowd(State.STUDIED)
    client.force_login(Account.objects.owner())
    query = query.format(Folder.objects.get(path="").id)
    following = client.get(f"/api/v1/photos/?limit=2&{query}").json()["next"]
    assert steps(lambda: client.get(following)) < CROWD
    page = client.get(following).json()
    assert (len(page["results"]), page["count"]) == (2, CROWD)

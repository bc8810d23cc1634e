"""Copies are grouped, and different exposures are not."""

from datetime import UTC, datetime

import numpy as np
import pytest

from cbir.search.likeness import copies, duplicates
from indexer.models import Photo
from tests.pictures.asking import add_picture, mirrored, sample


def moved(image):
    later = image.copy()
    later.paste(image.crop((200, 100, 320, 220)), (212, 100))
    return later


def names(page):
    return [[photo["name"] for photo in group["photos"]] for group in page["results"]]


@pytest.mark.parametrize("stem", ["coffee", "rocket"])
@pytest.mark.parametrize(
    ("edit", "same"),
    [
        (lambda image: image.resize((image.width // 3, image.height // 3)), True),
        (lambda image: image.crop((30, 10, image.width - 15, image.height - 25)), True),
        (moved, False),
        (lambda image: image.rotate(1).crop((12, 12, image.width - 12, image.height - 12)), False),
        (lambda image: image.convert("L").convert("RGB"), False),
        (mirrored, False),
    ],
    ids=["resized", "trimmed", "something moved", "the camera turned", "grey", "mirrored"],
)
def test_which_edits_leave_one_exposure(stem, edit, same):
    image = sample(stem)
    assert copies.same_exposure(np.asarray(image), np.asarray(edit(image))) == same


@pytest.fixture
def library(ids, tmp_path):
    coffee, cat = sample("coffee"), sample("cat")
    add_picture(tmp_path / "small.jpg", coffee.resize((300, 200)), quality=40)
    add_picture(tmp_path / "trimmed.jpg", coffee.crop((20, 10, 570, 390)))
    add_picture(tmp_path / "burst.jpg", moved(coffee))
    add_picture(tmp_path / "kitten.jpg", cat.resize((225, 150)))


def test_copies_are_grouped_largest_first_and_paged(ask, library):
    first = ask.get("duplicates", limit=1)
    pages = [first]
    while pages[-1]["next"]:
        pages.append(ask.client.get(pages[-1]["next"]).json())

    assert sorted(group for page in pages for group in names(page)) == [
        ["cat.png", "kitten.jpg"],
        ["coffee.png", "trimmed.jpg", "small.jpg"],
    ]
    assert (pages[-1]["count"], pages[-1]["approximate"]) == (2, False)


def test_a_survey_that_runs_out_of_time_goes_on_with_the_next_page(library, monkeypatch):
    monkeypatch.setattr(duplicates, "SECONDS_A_PAGE", 0)
    pages = [duplicates.page()]
    while (after := pages[-1].after) is not None:
        pages.append(duplicates.page(after))

    assert (pages[0].groups, pages[0].approximate) == ([], True)
    assert [group for page in pages for group in page.groups] == list(duplicates.groups())


def test_the_groups_follow_the_library(library, tmp_path):
    def sizes():
        return sorted(len(group.photos) for group in duplicates.page().groups)

    assert sizes() == [2, 3]
    Photo.objects.filter(name="kitten.jpg").delete()
    assert sizes() == [3]
    add_picture(tmp_path / "another.jpg", sample("coffee"))
    assert sizes() == [4]


def test_photos_taken_at_different_times_are_not_copies(db, tmp_path):
    for name, second in ("first", 0), ("its copy", 0), ("from a tripod", 1):
        taken = datetime(2020, 1, 1, 12, 0, second, tzinfo=UTC)
        add_picture(tmp_path / f"{name}.jpg", sample("rocket"), taken=taken)
    (group,) = duplicates.groups()
    assert [photo.name for photo in group.photos] == ["first.jpg", "its copy.jpg"]

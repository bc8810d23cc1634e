from indexer.models import Photo
from tests.library import add_photo, region

PHOTOS = "/api/v1/photos/"


def test_a_failed_file_is_listed_with_its_reason_and_no_pictures(viewer):
    add_photo("good.jpg")
    Photo.objects.filter(id=add_photo("bad.jpg")).update(state="failed", error="Not a picture.")

    (listed,) = viewer.get(PHOTOS, {"state": "failed"}).json()["results"]
    assert (listed["name"], listed["error"]) == ("bad.jpg", "Not a picture.")
    assert listed["thumbnail"] is listed["original"] is None
    assert viewer.get(PHOTOS).json()["count"] == 2


def test_photos_can_be_listed_by_folder(admin, on_disk):
    add_photo("elsewhere.jpg")
    on_disk("here.jpg")
    folder = admin.get("/api/v1/folders/").json()["results"][1]["id"]
    assert [p["name"] for p in admin.get(PHOTOS, {"folder": folder}).json()["results"]] == [
        "here.jpg"
    ]


def test_paging_skips_nothing_when_an_earlier_row_goes(viewer):
    ids = [add_photo(f"{number}.jpg") for number in range(5)]
    first = viewer.get(PHOTOS, {"limit": 2, "offset": 1}).json()
    Photo.objects.filter(id=ids[0]).delete()
    second = viewer.get(first["next"]).json()

    assert [photo["id"] for photo in first["results"] + second["results"]] == ids[1:]
    assert (second["count"], second["next"]) == (5, None)


def test_one_photo_has_its_metadata_and_all_that_was_seen(viewer):
    facts = {"camera": "<b>Nikon</b>", "rating": 4, "keywords": ["Rome"], "latitude": 41.9}
    dog = region("object:dog", (0, 0, 0.5, 0.5))
    id = add_photo("2019/a.jpg", dog, scores={"setting:outdoors": 0.8}, text="Via Appia", **facts)

    photo = viewer.get(f"{PHOTOS}{id}/").json()
    assert facts.items() <= photo.items()
    assert photo["text"] == "Via Appia"
    assert [file["path"] for file in photo["files"]] == [photo["path"]]
    assert [(seen["word"], seen["boxes"]) for seen in photo["sightings"]] == [
        ("dog", [[0, 0, 0.5, 0.5]]),
        ("outdoors", []),
    ]


def test_why_also_explains_a_photo_that_does_not_match(viewer):
    id = add_photo("walk.jpg", region("object:dog"), region("object:person"))

    hit = viewer.get(f"{PHOTOS}{id}/why/", {"q": "dog and no people"}).json()
    assert hit["score"] < 0.1
    assert [part["value"] > 0.5 for part in hit["explanation"]["children"]] == [True, False]

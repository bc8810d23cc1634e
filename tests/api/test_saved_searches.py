from cbir.saved.models import SavedSearch
from tests.library import add_photo, region

SAVED = "/api/v1/saved-searches/"


def test_a_saved_search_stays_current(viewer):
    saved = viewer.post(SAVED, {"name": "Dogs", "q": "dog", "min_score": 0.8}).json()
    assert (saved["count"], saved["cover"]) == (0, None)

    best = add_photo("clear.jpg", region("object:dog"))
    add_photo("faint.jpg", region("object:dog", p=0.6))
    (saved,) = viewer.get(SAVED).json()["results"]
    assert saved["count"] == 1
    assert f"/photos/{best}/thumbnail/" in saved["cover"]
    assert viewer.patch(f"{SAVED}{saved['id']}/", {"min_score": None}).json()["count"] == 2


def test_each_account_has_its_own(admin, viewer):
    url = f"{SAVED}{viewer.post(SAVED, {'name': 'Mine', 'q': 'dog'}).json()['id']}/"

    assert admin.get(SAVED).json()["results"] == []
    assert admin.get(url).status_code == admin.delete(url).status_code == 404
    assert viewer.delete(url).status_code == 204
    assert not SavedSearch.objects.exists()


def test_a_bad_query_is_not_saved(viewer):
    assert viewer.post(SAVED, {"name": "Odd", "q": "dog and xqzzvk"}).json()["position"] == 8
    assert not SavedSearch.objects.exists()


def test_one_that_has_stopped_working_says_why_and_can_be_renamed(viewer):
    id = viewer.post(SAVED, {"name": "Old", "q": "dog"}).json()["id"]
    SavedSearch.objects.update(q="xqzzvk")

    saved = viewer.patch(f"{SAVED}{id}/", {"name": "Older"}).json()
    assert (saved["name"], saved["count"]) == ("Older", 0)
    assert "xqzzvk" in saved["error"]

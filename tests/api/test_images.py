import io
import time

import pytest
from PIL import Image

from indexer.models import Photo


def urls(client, **options):
    return client.get("/api/v1/search/", {"q": "dog", **options}).json()["results"][0]


def picture(response):
    assert response["Content-Type"] == "image/jpeg"
    return Image.open(io.BytesIO(response.getvalue()))


def test_a_format_that_browsers_lack_is_shown_as_jpeg_and_downloaded_as_it_is(viewer, on_disk):
    _, path = on_disk("scan.tiff", format="TIFF", size=(3000, 1500))
    photo = urls(viewer)

    assert picture(viewer.get(photo["thumbnail"], HTTP_ACCEPT="image/*")).size == (512, 256)
    assert picture(viewer.get(photo["preview"])).size == (2048, 1024)
    assert viewer.get(photo["original"]).getvalue() == path.read_bytes()


def test_only_a_url_with_the_current_version_is_cached_for_good(viewer, on_disk):
    on_disk("a.jpg")
    url = urls(viewer)["thumbnail"]
    assert viewer.get(url)["Cache-Control"] == "private, max-age=31536000, immutable"
    assert viewer.get(url + "0")["Cache-Control"] == "private, no-cache"


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        (b"caf\xe9.jpg", "filename*=utf-8''caf%EF%BF%BD.jpg"),
        ('a"\r\nSet-Cookie: b.jpg', 'filename="a___Set-Cookie_ b.jpg"'),
        ("page.html", 'filename="page.html"'),
    ],
)
def test_any_name_downloads_and_none_is_rendered(viewer, on_disk, name, sent):
    on_disk(name)
    response = viewer.get(urls(viewer)["original"])
    assert response["Content-Disposition"] == f"attachment; {sent}"
    assert response["Content-Type"] == "application/octet-stream"


@pytest.mark.parametrize("state", ["pending", "failed"])
def test_a_file_that_was_not_read_as_a_picture_is_never_served(admin, on_disk, state):
    id, _ = on_disk("notes.jpg")
    Photo.objects.update(state=state)
    for kind in "thumbnail", "preview", "original":
        assert admin.get(f"/api/v1/photos/{id}/{kind}/").status_code == 404


def test_an_offline_photo_says_so(viewer, on_disk):
    _, path = on_disk("a.jpg")
    photo = urls(viewer)
    path.unlink()

    response = viewer.get(photo["original"])
    assert response.status_code == 409
    assert "connected" in response.json()["detail"]


def test_a_file_that_was_replaced_is_not_served(viewer, on_disk):
    on_disk("a.jpg")[1].write_text("a diary")
    response = viewer.get(urls(viewer)["original"])
    assert response.status_code == 409
    assert "has changed" in response.json()["detail"]


def test_a_signed_url_opens_one_picture_until_it_expires(
    search_only, stranger, on_disk, monkeypatch
):
    id, _ = on_disk("a.jpg")
    other, _ = on_disk("b.jpg")
    photo = search_only.get(f"/api/v1/photos/{id}/", {"sign_for": 60}).json()
    url = photo["thumbnail"]

    assert picture(stranger.get(url)).width == 512
    assert picture(stranger.get(photo["preview"])).width == 900
    assert stranger.get(photo["original"]).status_code == 401
    assert stranger.get(url.replace("thumbnail", "original")).status_code == 401
    for altered in [
        url.replace("thumbnail", "preview"),
        url.replace(f"photos/{id}/", f"photos/{other}/"),
        url.replace("expires=", "expires=1"),
        url + "é",
    ]:
        assert stranger.get(altered).status_code == 403

    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert stranger.get(url).status_code == 403


def test_urls_are_signed_only_on_request(viewer, stranger, on_disk):
    on_disk("a.jpg")
    assert stranger.get(urls(viewer)["thumbnail"]).status_code == 401
    assert stranger.get(urls(viewer, sign_for=60)["thumbnail"]).status_code == 200

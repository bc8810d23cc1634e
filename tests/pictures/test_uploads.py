"""Example pictures as people really send them, and how long they are kept."""

import os
import time

import pytest
from PIL import ExifTags, Image

from cbir.search.likeness import uploads
from tests.pictures.asking import encoded, sample


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_picture_stored_on_its_side_is_asked_with_upright(ask, ids, format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    on_its_side = sample("rocket").transpose(Image.Transpose.ROTATE_90)
    upload = ask.upload(encoded(on_its_side, format, exif=exif))
    assert ask.hits(f"like:{upload} by:layout")["rocket"]["score"] > 0.99


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"a shopping list", "not a JPEG"), (encoded(sample("cat"))[:9000], "damaged or incomplete")],
    ids=["text", "cut short"],
)
def test_a_bad_upload_is_refused_with_its_cause(ask, data, cause):
    assert cause in ask.upload(data, 400)


@pytest.mark.parametrize(("lang", "like"), [("en", "like"), ("es", "como")])
def test_an_upload_expires_unless_it_is_used_or_a_saved_search_names_it(ask, ids, lang, like):
    idle, used, saved = (ask.upload(Image.new("RGB", (8, 8), c)) for c in ("red", "tan", "blue"))
    ask.post("saved-searches", 201, name="blues", q=f"{like}:{saved}", lang=lang)
    long_ago = time.time() - (uploads.KEPT_DAYS + 1) * 86400
    for file in uploads.folder().iterdir():
        os.utime(file, (long_ago, long_ago))
    ask(f"like:{used} by:layout")

    new = ask.upload(Image.new("RGB", (8, 8)))

    assert {file.stem for file in uploads.folder().iterdir()} == {used, saved, new}
    assert "expired" in ask.get("search", 400, q=f"like:{idle}")["detail"]

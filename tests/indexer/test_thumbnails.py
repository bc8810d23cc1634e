import pytest
from PIL import Image

from indexer.errors import PhotoOffline
from indexer.models import Photo
from indexer.thumbnails import thumbnail
from tests.indexer.pictures import difference, encode, picture


def test_thumbnails_are_refilled_and_outlast_their_original(library):
    file = library.write("a.heic", encode(picture(size=(768, 512)), "HEIF"))
    library.index()
    photo = Photo.objects.get()
    thumbnail(photo).write_bytes(b"")
    with Image.open(thumbnail(photo)) as small, Image.open(thumbnail(photo, "large")) as large:
        assert (small.format, small.width, large.width) == ("JPEG", 512, 768)
        assert difference(small, picture()) < 4

    thumbnail(photo, "large").unlink()
    file.unlink()
    assert thumbnail(photo, "large") == thumbnail(photo)
    thumbnail(photo).unlink()
    with pytest.raises(PhotoOffline):
        thumbnail(photo)

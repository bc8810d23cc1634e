import pytest

from indexer import downloads, scanning, uploads
from indexer.errors import PhotoChanged
from indexer.models import Photo
from tests.indexer.pictures import jpeg, keywords, xmp


def download():
    return downloads.original(Photo.objects.get())


def test_another_picture_is_refused_until_it_has_been_read(library):
    file = library.write("a.jpg", jpeg(1))
    library.index()
    library.write("a.jpg", jpeg(2))
    with pytest.raises(PhotoChanged):
        download()
    scanning.scan()
    with pytest.raises(PhotoChanged):
        download()
    library.index()
    assert download() == file


def test_new_metadata_is_no_obstacle(library):
    file = library.write("a.jpg", jpeg(1))
    library.index()
    library.write("a.jpg", jpeg(1, xmp=xmp(keywords("holiday"))))
    assert download() == file


def test_an_unchanged_copy_stands_in(library):
    files = {library.write(name, jpeg(1)) for name in ("a.jpg", "b.jpg")}
    library.index()
    main = library.write(download(), jpeg(2))
    assert {main, download()} == files


def test_an_upload_is_its_replacement_at_once(library):
    uploads.add("one", "a.jpg", jpeg(1))
    library.index()
    uploads.add("one", "a.jpg", jpeg(2))
    assert download().read_bytes() == jpeg(2)


def test_a_raw_file_that_was_never_read_does_not_stand_in(library):
    library.write("a.jpg", jpeg(1))
    library.write("a.cr2", b"a diary")
    library.index()
    library.write("a.jpg", jpeg(2))
    with pytest.raises(PhotoChanged):
        download()

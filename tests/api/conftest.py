import io
import os

import pytest
from PIL import Image

from indexer import catalogue
from indexer.models import File
from tests.api.clients import admin, search_only, stranger, viewer
from tests.library import findings, region

__all__ = ["admin", "search_only", "stranger", "viewer"]


@pytest.fixture
def on_disk(db, tmp_path):
    """Adds a photo of a dog that has a real file, and returns its id and that file."""

    def add(name, colour="red", format="JPEG", size=(900, 600), **facts):
        path = tmp_path / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", size, colour).save(path, format)
        os.utime(path, (0, 0))  # which is also before any date that ZIP can hold
        evidence = {"glance": findings(region("object:dog"))}
        entry = catalogue.Analysed(os.fsdecode(name), evidence, facts=facts)
        [id] = catalogue.add_analysed(tmp_path, [entry])
        File.objects.filter(photo=id).update(size=path.stat().st_size, modified=0)
        return id, path

    return add


@pytest.fixture
def jpeg():
    def make(colour="red", name="photo.jpg"):
        file = io.BytesIO()
        Image.new("RGB", (96, 64), colour).save(file, "JPEG")
        file.name = name
        file.seek(0)
        return file

    return make

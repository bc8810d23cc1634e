"""Make a small data folder of today's format:

    python manage.py shell -c 'from tests.indexer.formats.make import make; make(2)'

Add one for each new format, and never make an old one again. The photos are scikit-image's samples.
"""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image

from tests.api.serving import serving
from tests.indexer.pictures import encode, keywords, xmp
from tests.library import SAMPLES, cbir

PASSWORD = "a password for tests"


def lay_out(photos):
    (photos / "pets").mkdir(parents=True)
    for name in "astronaut.png", "coffee.png", "rocket.jpg":
        shutil.copyfile(SAMPLES[name], photos / name)
    for name in "cat.png", "pets/copy.png":
        shutil.copyfile(SAMPLES["cat.png"], photos / name)
    (photos / "cat.xmp").write_bytes(xmp(keywords("été"), 'xmp:CreateDate="2011-02-03"'))
    (photos / "broken.jpg").write_text("not a photo")


def small(name):
    image = Image.open(SAMPLES[name]).convert("RGB")
    image.thumbnail((160, 160))
    return encode(image)


def fill(data, photos):
    cbir(data, "index", photos, "--exclude=private/")
    cbir(data, "words", "define", "mouser", "cat and no dog")
    cbir(data, "teach", "liftoff", photos / "rocket.jpg", "--not", photos / "coffee.png")
    cbir(data, "teach", "person", "--wrong", photos / "astronaut.png")
    with serving(data, "--no-indexing") as server:

        def send(method, path, **body):
            reply = server.http.request(method, f"{server.url}/api/v1/{path}/", **body)
            assert reply.ok, reply.text
            return reply.json()

        send("PUT", "uploads/order-7", files={"image": ("bike.jpg", small("motorcycle.png"))})
        example = send("POST", "examples", files={"image": ("a.jpg", small("coffee.png"))})["id"]
        send("POST", "accounts", json={"username": "viewer", "password": PASSWORD})
        send("POST", "saved-searches", json={"name": "Cats", "q": "mouser"})
        send("POST", "saved-searches", json={"name": "Cups", "q": f"like:{example}"})
        (data / "token").write_text(server.http.headers["Authorization"])
    cbir(data, "index")


def leave_no_trace(data, scratch):
    with closing(sqlite3.connect(data / "cbir.sqlite3", isolation_level=None)) as database:
        for table in "indexer_folder", "indexer_photo":
            database.execute(f"UPDATE {table} SET path = replace(path, ?, '')", [str(scratch)])
        database.execute("VACUUM")
    for name in "secret-key", "address", "server.log":
        (data / name).unlink(missing_ok=True)
    assert not any(
        bytes(scratch) in file.read_bytes() for file in data.rglob("*") if file.is_file()
    )


def make(number):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        lay_out(scratch / "photos")
        fill(scratch / "data", scratch / "photos")
        leave_no_trace(scratch / "data", scratch)
        shutil.make_archive(str(Path(__file__).with_name(str(number))), "zip", scratch, "data")

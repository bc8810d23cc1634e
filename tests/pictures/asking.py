"""A user of the API, and pictures for them to ask with."""

import io
from pathlib import PurePath

import numpy as np
from PIL import Image

from indexer import catalogue
from indexer.vision.analysers import GLANCE, analyse
from indexer.vision.arrays import unit
from indexer.vision.evidence import SPACES
from tests.library import SAMPLES, add_photo

CONTENT = SPACES["content"]


class Asker:
    def __init__(self, client):
        self.client = client

    def get(self, path, status=200, **parameters):
        reply = self.client.get(f"/api/v1/{path}/", parameters)
        assert reply.status_code == status, reply.content
        return reply.json()

    def post(self, path, status=200, **body):
        reply = self.client.post(f"/api/v1/{path}/", body)
        assert reply.status_code == status, reply.content
        return reply.json()

    def delete(self, path):
        assert self.client.delete(f"/api/v1/{path}/").status_code == 204

    def upload(self, picture, status=201):
        file = io.BytesIO(picture if isinstance(picture, bytes) else encoded(picture))
        reply = self.client.post("/api/v1/examples/", {"image": file}, format="multipart")
        assert reply.status_code == status, reply.content
        return reply.json().get("id") or reply.json()["detail"]

    def answer(self, query, **parameters):
        return self.get("search", q=query, **parameters)

    def hits(self, query, **parameters):
        """By the stem of each name, best first."""
        results = self.answer(query, **parameters)["results"]
        return {PurePath(hit["name"]).stem: hit for hit in results}

    def __call__(self, query, **parameters):
        return list(self.hits(query, **parameters))

    def teach(self, word, *yes, no=(), status=200):
        marks = [{"example": str(example), "positive": example in yes} for example in (*yes, *no)]
        return self.post(f"taught/{word}/examples", status, examples=marks)


def sample(stem):
    (path,) = (path for name, path in SAMPLES.items() if name.startswith(f"{stem}."))
    return Image.open(path).convert("RGB")


def encoded(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def mirrored(image):
    return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)


def add_picture(path, image, quality=90, **facts):
    """Save a picture, and catalogue it as the real glance sees it."""
    image.save(path, quality=quality)
    found = analyse([GLANCE], Image.open(path).convert("RGB"))
    facts |= {"width": image.width, "height": image.height}
    return catalogue.add_analysed(path.parent, [catalogue.Analysed(path.name, found, facts=facts)])[
        0
    ]


def direction(seed):
    """A content vector that has next to nothing in common with any other seed's."""
    return unit(np.random.default_rng(seed).standard_normal(384))


def add_like(name, vector, *regions, **facts):
    return add_photo(f"{name}.jpg", *regions, vectors={CONTENT: unit(vector)}, **facts)

"""The URLs of a photo's pictures, and the signatures that can stand in for a token."""

from __future__ import annotations

import time
from dataclasses import dataclass

from django.core.signing import Signer
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from indexer.models import Photo

LONGEST_SIGNING = 7 * 24 * 3600
SIGNABLE = ("thumbnail", "preview")


@dataclass(frozen=True)
class Links:
    origin: str = ""
    expires: int | None = None

    @classmethod
    def of(cls, request: HttpRequest, sign_for: int | None = None) -> Links:
        expires = int(time.time()) + sign_for if sign_for else None
        return cls(f"{request.scheme}://{request.get_host()}", expires)

    def to(self, photo: Photo, picture: str) -> str:
        # Not `reverse`, which would take longer than the rest of an answer.
        url = f"{self.origin}/api/v1/photos/{photo.id}/{picture}/?v={version(photo)}"
        if self.expires and picture in SIGNABLE:
            signature = _signature(photo.id, picture, self.expires)
            return f"{url}&expires={self.expires}&signature={signature}"
        return url


def version(photo: Photo) -> str:
    """It changes with the file, so a URL that holds it can be cached for good."""
    return photo.digest[:12]


def is_signed(photo_id: int, picture: str, expires: int, signature: str) -> bool:
    expected = _signature(photo_id, picture, expires)
    return constant_time_compare(signature, expected) and time.time() < expires


def _signature(photo_id: int, picture: str, expires: int) -> str:
    return Signer(salt="cbir.pictures").signature(f"{photo_id}/{picture}/{expires}")

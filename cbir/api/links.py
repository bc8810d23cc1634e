"""The URLs of a photo's pictures, and the signatures that can stand in for a token."""

from __future__ import annotations

import hashlib
import time
from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac

from cbir.search.cards import Card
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

    def to(self, photo: Photo | Card, picture: str) -> str:
        # Not `reverse`, which would take longer than the rest of an answer.
        url = f"{self.origin}/api/v1/photos/{photo.id}/{picture}/?v={version(photo)}"
        if self.expires and picture in SIGNABLE:
            return f"{url}&expires={self.expires}&signature={self.signature(photo.id, picture)}"
        return url

    def signature(self, photo_id: int, picture: str) -> str:
        message = f"{photo_id}/{picture}".encode()
        return hashlib.blake2s(message, key=self._key, digest_size=16).hexdigest()

    @cached_property
    def _key(self) -> bytes:
        """Derived once for all the URLs of an answer."""
        return salted_hmac("cbir.pictures", str(self.expires), algorithm="sha256").digest()


def version(photo: Photo | Card) -> str:
    """It changes with the file, so a URL that holds it can be cached for good."""
    return photo.digest[:12]


def is_signed(photo_id: int, picture: str, expires: int, signature: str) -> bool:
    expected = Links(expires=expires).signature(photo_id, picture)
    return constant_time_compare(signature, expected) and time.time() < expires

"""A photo's pixels, addressed by its id and never by a path."""

from __future__ import annotations

from pathlib import Path

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.views import APIView

from cbir.api import links
from cbir.api.access import Viewers
from cbir.api.inputs import Input
from cbir.api.photos import find_searchable
from indexer import downloads, thumbnails
from indexer.errors import PhotoOffline
from indexer.paths import portable, readable

YEAR = 365 * 24 * 3600


class Version(Input):
    v = serializers.CharField(required=False, help_text="Lets the answer be cached for good.")


class Signature(Version):
    expires = serializers.IntegerField(required=False, min_value=0)
    signature = serializers.CharField(required=False, help_text="From a URL made with `sign_for`.")


class ThumbnailView(APIView):
    permission_classes = [Viewers]
    picture, size = "thumbnail", "small"

    def check_permissions(self, request: Request) -> None:
        if request.user.is_authenticated or "signature" not in request.query_params:
            return super().check_permissions(request)
        given = Signature.read(request.query_params)
        proof = given.get("expires", 0), given.get("signature", "")
        if not links.is_signed(self.kwargs["id"], self.picture, *proof):
            raise PermissionDenied("This URL has expired or was altered. Ask for a new one.")
        return None

    @extend_schema(parameters=[Signature], responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> FileResponse:
        """The photo as an upright sRGB JPEG, whatever its own format."""
        given, photo = Signature.read(request.query_params), find_searchable(id)
        path = thumbnails.thumbnail(photo, self.size)
        response = FileResponse(path.open("rb"), filename=f"{photo.id}.jpg")
        # While a photo is offline a smaller picture stands in, and that must not be kept.
        right_size = path.is_relative_to(thumbnails.folder(self.size))
        if right_size and photo.digest and given.get("v") == links.version(photo):
            response["Cache-Control"] = f"private, max-age={YEAR}, immutable"
        return response


class PreviewView(ThumbnailView):
    picture, size = "preview", "large"


class OriginalView(APIView):
    permission_classes = [Viewers]

    @extend_schema(
        parameters=[Version], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, id: int) -> FileResponse:
        """The photo's own file, as a download."""
        photo = find_searchable(id)
        try:
            path = downloads.original(photo)
            file = path.open("rb")
        except OSError as error:
            raise PhotoOffline(f"{photo.path} cannot be read: {error.strerror}.") from None
        # Never a type that a browser would run, whatever the file's name claims.
        return FileResponse(
            file,
            as_attachment=True,
            filename=download_name(path),
            content_type="application/octet-stream",
        )


def download_name(path: Path) -> str:
    return portable(readable(path.name))

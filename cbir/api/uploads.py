"""Single photos that a program adds, fetches and removes under ids of its own."""

from __future__ import annotations

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir.api.access import ViewersRead
from cbir.api.inputs import Input, Signing
from cbir.api.photos import PhotoDetailSerializer
from indexer import uploads
from indexer.models import Photo


class Upload(Input):
    image = serializers.FileField()


class UploadView(APIView):
    permission_classes = [ViewersRead]

    @extend_schema(parameters=[Signing], responses=PhotoDetailSerializer)
    def get(self, request: Request, external_id: str) -> Response:
        """The photo that was uploaded under this id."""
        return _describe(request, _find(external_id))

    @extend_schema(
        request=Upload,
        responses={200: PhotoDetailSerializer, 201: PhotoDetailSerializer},
    )
    def put(self, request: Request, external_id: str) -> Response:
        """Add a photo to the library, or replace the one with this id. It is indexed shortly."""
        image = Upload.read(request.data)["image"]
        photo, created = uploads.add(external_id, image.name, image.read())
        return _describe(request, photo, 201 if created else 200)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, external_id: str) -> Response:
        """Remove an uploaded photo, and its file."""
        uploads.remove(_find(external_id))
        return Response(status=204)


def _find(external_id: str) -> Photo:
    try:
        return Photo.objects.get(external_id=external_id)
    except Photo.DoesNotExist:
        raise NotFound("No photo was uploaded under this id.") from None


def _describe(request: Request, photo: Photo, status: int = 200) -> Response:
    return Response(PhotoDetailSerializer(photo, context=Signing.context_for(request)).data, status)

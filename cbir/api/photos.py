"""The catalogue's photos: the list, one in full, and why it matches a query."""

from __future__ import annotations

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir import search
from cbir.api.access import Viewers
from cbir.api.inputs import Question, Reference, Signing
from cbir.api.links import Links
from cbir.api.serializers import (
    STATES,
    Box,
    HitSerializer,
    Output,
    PhotoSerializer,
)
from indexer import catalogue
from indexer.models import SEARCHABLE, File, Folder, Photo, State
from indexer.paths import readable


def find(photo_id: int) -> Photo:
    try:
        return Photo.objects.select_related("content").get(id=photo_id)
    except Photo.DoesNotExist:
        raise NotFound("There is no photo with this id.") from None


def find_searchable(photo_id: int) -> Photo:
    """Only a file that the indexer has read as a picture is ever opened for a caller."""
    photo = find(photo_id)
    if photo.state not in SEARCHABLE:
        raise NotFound(photo.error or "This photo has not been indexed yet.")
    return photo


class ListedPhotoSerializer(PhotoSerializer):
    state = serializers.ChoiceField(STATES)
    error = serializers.CharField(help_text="Why it failed.")
    offline = serializers.BooleanField()


class FileSerializer(Output):
    path = serializers.SerializerMethodField()
    size = serializers.IntegerField()
    offline = serializers.BooleanField()

    def get_path(self, file: File) -> str:
        return readable(file.location)


class SightingSerializer(Output):
    word = serializers.CharField(help_text="A query that finds more of it.")
    kind = serializers.CharField()
    score = serializers.FloatField()
    boxes = serializers.ListField(child=Box())


class PhotoDetailSerializer(ListedPhotoSerializer):
    provisional = serializers.SerializerMethodField()
    camera = serializers.CharField()
    latitude = serializers.FloatField(allow_null=True)
    longitude = serializers.FloatField(allow_null=True)
    rating = serializers.IntegerField(allow_null=True)
    keywords = serializers.ListField(child=serializers.CharField())
    files = FileSerializer(
        many=True, source="first_files", help_text="Up to 100 copies, and a pair's RAW file."
    )
    sightings = SightingSerializer(many=True, help_text="Everything that was seen in it.")
    text = serializers.SerializerMethodField(help_text="The writing that was read in it.")

    def get_text(self, photo: Photo) -> str:
        return "".join(record.findings.text for record in catalogue.records([photo.id]))

    def get_provisional(self, photo: Any) -> bool:
        return bool(photo.state != State.STUDIED)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        instance.first_files = instance.files.select_related("folder").order_by("spare", "id")[:100]
        instance.sightings = search.sightings(instance.id) if instance.state in SEARCHABLE else []
        return super().to_representation(instance)


class PhotoFilter(Signing):
    state = serializers.ChoiceField(STATES, required=False)
    folder = Reference(Folder.objects.all(), required=False)


@extend_schema(parameters=[PhotoFilter])
class PhotosView(generics.ListAPIView[Photo]):
    """Every photo in the catalogue, those that failed or are waiting included."""

    permission_classes = [Viewers]
    serializer_class = ListedPhotoSerializer

    def get_queryset(self) -> QuerySet[Photo]:
        wanted, photos = PhotoFilter.read(self.request.query_params), Photo.objects.all()
        if "state" in wanted:
            photos = photos.filter(state=wanted["state"])
        if "folder" not in wanted:
            return photos
        files = File.objects.filter(folder=wanted["folder"])
        if "count" in self.request.query_params:  # a later page, which need not list them all
            return photos.filter(Exists(files.filter(photo=OuterRef("pk"))))
        return photos.filter(id__in=files.values("photo"))

    def get_serializer_context(self) -> dict[str, Any]:
        return Signing.context_for(self.request)


class PhotoView(APIView):
    permission_classes = [Viewers]

    @extend_schema(parameters=[Signing], responses=PhotoDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One photo, with its metadata and everything that was seen in it."""
        return Response(PhotoDetailSerializer(find(id), context=Signing.context_for(request)).data)


class WhyView(APIView):
    permission_classes = [Viewers]

    @extend_schema(parameters=[Question], responses=HitSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How well one photo matches a query, where, and why."""
        asked, photo = Question.asked_in(request), find_searchable(id)
        hits = search.search(asked["q"], lang=asked["lang"], only=photo.id, explain=True).hits
        if not hits:
            raise NotFound("This photo is still on its way into the index. Try again.")
        return Response(HitSerializer(hits[0], context={"links": Links.of(request)}).data)

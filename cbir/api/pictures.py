"""Example pictures, what corresponds in two of them, and duplicates."""

from __future__ import annotations

import io
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from cbir.api.access import Viewers
from cbir.api.inputs import MAX_ID, Input
from cbir.api.links import Links
from cbir.api.photos import FileSerializer, find_searchable
from cbir.api.serializers import Box, Output, PhotoSerializer, RegionSerializer, Share
from cbir.api.teaching import ExampleId, Outline
from cbir.search.likeness import duplicates, examples, matching, uploads
from indexer.thumbnails import SIZES
from ontology.tree import Aspect, Example

PNG = "image/png"


class ExampleUpload(Input):
    image = serializers.FileField(help_text="A photo, or a sketch as a transparent PNG.")


class ExampleSerializer(Output):
    id = serializers.CharField(help_text="For `like:ID` in a query.")
    thumbnail = serializers.CharField()


class ExamplesView(APIView):
    permission_classes = [Viewers]

    @extend_schema(
        request={"multipart/form-data": ExampleUpload}, responses={201: ExampleSerializer}
    )
    def post(self, request: Request) -> Response:
        """Keep a picture for a while, to search with. It is not added to the library."""
        upload = uploads.keep(ExampleUpload.read(request.data)["image"].read())
        thumbnail = f"{Links.of(request).origin}/api/v1/examples/{upload}/thumbnail/"
        return Response(ExampleSerializer({"id": upload, "thumbnail": thumbnail}).data, 201)


class ExampleThumbnailView(APIView):
    permission_classes = [Viewers]

    @extend_schema(responses={(200, kind): OpenApiTypes.BINARY for kind in ("image/jpeg", PNG)})
    def get(self, request: Request, example: str) -> HttpResponse:
        """An upload or a library photo, by the id that `like:` takes. A sketch is a PNG."""
        image = examples.as_sent(example)
        image.thumbnail((SIZES["small"], SIZES["small"]))
        kind = PNG if image.has_transparency_data else "image/jpeg"
        image.save(encoded := io.BytesIO(), kind.removeprefix("image/"), quality=85)
        headers = {"Cache-Control": "private, max-age=3600"}
        return HttpResponse(encoded.getvalue(), content_type=kind, headers=headers)


class ExampleRegionsSerializer(Output):
    regions = RegionSerializer(many=True)


class ExampleRegionsView(APIView):
    permission_classes = [Viewers]

    @extend_schema(responses=ExampleRegionsSerializer)
    def get(self, request: Request, example: str) -> Response:
        """An example's regions, largest first. Each box can be given as `region:`."""
        return Response(ExampleRegionsSerializer({"regions": examples.regions(example)}).data)


class Prototype(Input):
    example = ExampleId()
    by = serializers.ChoiceField([str(aspect) for aspect in matching.COMPARISONS])
    region = serializers.CharField(required=False, help_text="Of the example: x0,y0,x1,y1.")

    def validate_region(self, text: str) -> Any:
        return Outline().run_validation(text.split(","))


class PairSerializer(Output):
    example = serializers.ListField(
        child=Share(), help_text="A circle: x and y in fractions, and a radius in widths."
    )
    photo = serializers.ListField(child=Share())


class CorrespondencesSerializer(Output):
    score = Share()
    box = Box(allow_null=True)
    pairs = PairSerializer(many=True)


class CorrespondencesView(APIView):
    permission_classes = [Viewers]

    @extend_schema(parameters=[Prototype], responses=CorrespondencesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The parts of a photo that match parts of an example, as the same object or shape."""
        asked = Prototype.read(request.query_params)
        example = Example(asked["example"], region=asked.get("region"))
        match = matching.compare(Aspect(asked["by"]), example, find_searchable(id))
        pairs = [{"example": own, "photo": theirs} for own, theirs in match.pairs]
        return Response(CorrespondencesSerializer(vars(match) | {"pairs": pairs}).data)


class DuplicatesPage(Input):
    limit = serializers.IntegerField(min_value=1, max_value=200, default=50, help_text="Groups.")
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="As `next` gives it."
    )


class CopySerializer(PhotoSerializer):
    files = FileSerializer(many=True)


class GroupSerializer(Output):
    kind = serializers.ChoiceField(["exact", "near"], help_text="Exact: the very same pixels.")
    photos = CopySerializer(many=True, help_text="Largest first. One alone has several files.")


class DuplicatesSerializer(Output):
    count = serializers.IntegerField(help_text="Of groups.")
    approximate = serializers.BooleanField(help_text="The count is of those found so far.")
    next = serializers.CharField(allow_null=True, help_text="Follow it even from an empty page.")
    results = GroupSerializer(many=True)


class DuplicatesView(APIView):
    permission_classes = [Viewers]

    @extend_schema(parameters=[DuplicatesPage], responses=DuplicatesSerializer)
    def get(self, request: Request) -> Response:
        """Groups of exact and near copies. Nothing is ever deleted."""
        page = duplicates.page(**DuplicatesPage.read(request.query_params))
        url = request.build_absolute_uri()
        following = None if page.after is None else replace_query_param(url, "after", page.after)
        answer = vars(page) | {"next": following, "results": page.groups}
        return Response(DuplicatesSerializer(answer, context={"links": Links.of(request)}).data)

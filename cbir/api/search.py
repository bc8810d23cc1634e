"""Searching, by words and by example."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir import search
from cbir.api import monitoring
from cbir.api.access import Viewers
from cbir.api.inputs import MAX_LIMIT, MAX_OFFSET, Flag, Ranking, Signing, is_empty_form
from cbir.api.json import Renderer
from cbir.api.links import Links
from cbir.api.serializers import AnswerSerializer, FacetSerializer, Output, Picture
from cbir.words.store import current_ontology
from indexer.models import Photo


class SearchInput(Signing, Ranking):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=50)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET, default=0)
    explain = Flag("Say why each result matched.")
    facets = Flag("List ways to narrow the search.")
    near_misses = Flag("Give the photos just under the cut-off instead.")


class SearchByExample(SearchInput):
    image = serializers.ListField(
        child=serializers.FileField(), required=False, help_text="Find photos like these."
    )


class SearchView(APIView):
    permission_classes = [Viewers]

    @extend_schema(operation_id="search", parameters=[SearchInput], responses=AnswerSerializer)
    def get(self, request: Request) -> HttpResponse:
        """Find the photos that match a query, best first."""
        return _answer(request, SearchInput.asked_in(request))

    @extend_schema(
        operation_id="search_by_example",
        request={"multipart/form-data": SearchByExample},
        responses=AnswerSerializer,
    )
    def post(self, request: Request) -> HttpResponse:
        """Find photos like the images sent, which also match `q`. Images are kept briefly."""
        asked = SearchByExample.asked_in(request)
        # Either would pass for a search for everything.
        if is_empty_form(request) or set(request.FILES) - {"image"}:
            raise serializers.ValidationError("Send each example as a file named `image`.")
        if images := asked.pop("image", []):
            if asked["q"].strip():  # alone first, so that a mistake keeps its position
                current_ontology().read(asked["q"], asked["lang"])
            asked["q"] = search.with_examples(asked["q"], (image.read() for image in images))
        return _answer(request, asked)


def _answer(request: Request, asked: dict[str, Any]) -> HttpResponse:
    options = {name: value for name, value in asked.items() if name not in ("q", "sign_for")}
    with monitoring.timed_search():
        answer = search.search(asked["q"], **options)
    links = Links.of(request, asked.get("sign_for"))
    context: dict[str, Any] = {"links": links, "query": asked["q"]}
    if (end := asked["offset"] + asked["limit"]) < answer.count:
        following = asked | {"offset": end, "facets": False}
        given = {name: value for name, value in following.items() if value is not False}
        context["next"] = f"{links.origin}{request.path}?{urlencode(given)}"
    # A `Response` is in a cycle with its view, and would leave a page of objects to the collector.
    body = Renderer().render(AnswerSerializer(answer, context=context).data)
    return HttpResponse(body, content_type=Renderer.media_type)


class TopicSerializer(FacetSerializer):
    cover = Picture("thumbnail", source=None)


class OverviewSerializer(Output):
    facets = TopicSerializer(many=True)


class OverviewView(APIView):
    permission_classes = [Viewers]

    @extend_schema(responses=OverviewSerializer)
    def get(self, request: Request) -> Response:
        """The library's commonest things and scenes, and example queries that have results."""
        facets = search.overview()
        covers = Photo.objects.in_bulk([facet.cover for facet in facets])
        topics = [vars(facet) | {"cover": covers.get(facet.cover)} for facet in facets]
        context = {"links": Links.of(request)}
        return Response(OverviewSerializer({"facets": topics}, context=context).data)

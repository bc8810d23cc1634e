"""Watching and steering the indexer."""

from __future__ import annotations

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir.api.access import Viewers
from cbir.api.inputs import Input, Reference, is_empty_form
from cbir.api.serializers import Output
from cbir.search import publisher
from indexer import folders, jobs
from indexer.models import Folder, Photo
from indexer.progress import progress


class StatusSerializer(Output):
    photos = serializers.IntegerField(help_text="This and the next five count files.")
    searchable = serializers.IntegerField()
    studied = serializers.IntegerField()
    pending = serializers.IntegerField()
    failed = serializers.IntegerField()
    offline = serializers.IntegerField()
    to_glance = serializers.IntegerField()
    to_study = serializers.IntegerField()
    seconds_left = serializers.IntegerField(allow_null=True)
    paused = serializers.BooleanField()
    working = serializers.BooleanField(help_text="An indexer has photos in hand.")
    preparing = serializers.BooleanField(help_text="It is downloading or converting models.")
    problem = serializers.CharField(help_text="What is keeping the indexer from working.")
    unpublished = serializers.IntegerField(help_text="Changes that searches do not see yet.")


def _status() -> Response:
    return Response({**progress(), "unpublished": publisher.backlog()})


class StatusView(APIView):
    permission_classes = [Viewers]

    @extend_schema(responses=StatusSerializer)
    def get(self, request: Request) -> Response:
        """How far indexing has come."""
        return _status()


class PauseView(APIView):
    @extend_schema(request=None, responses=StatusSerializer)
    def post(self, request: Request) -> Response:
        """Stop indexing, on every machine, once the photos in hand are done."""
        jobs.pause()
        return _status()


class ResumeView(APIView):
    @extend_schema(request=None, responses=StatusSerializer)
    def post(self, request: Request) -> Response:
        """Go on indexing."""
        jobs.resume()
        return _status()


class ScanView(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Look for new, changed and deleted files now."""
        folders.request_scan()
        return Response(status=202)


class QueuedSerializer(Output):
    queued = serializers.IntegerField(help_text="Photos. `pending` in the status counts down.")


class Selection(Input):
    """An empty one means the whole library, so nothing that was sent may be ignored."""

    @classmethod
    def made_in(cls, request: Request) -> dict[str, Any]:
        chosen = cls.read(request.data)
        if is_empty_form(request):
            raise serializers.ValidationError("The form is empty. For everything, send no body.")
        if ignored := [*request.query_params, *(set(request.data) - set(chosen))]:
            remedy = f"Give a value in the body for any of: {', '.join(cls.shared().fields)}."
            raise serializers.ValidationError({name: [remedy] for name in ignored})
        return chosen


class Retry(Selection):
    photo = Reference(Photo.objects.all(), required=False, help_text="Else every failed one.")


class RetryView(APIView):
    @extend_schema(request=Retry, responses={202: QueuedSerializer})
    def post(self, request: Request) -> Response:
        """Try failed files again."""
        photo = Retry.made_in(request).get("photo")
        return Response({"queued": jobs.retry([photo.id] if photo else None)}, 202)


class Reindex(Selection):
    folder = Reference(Folder.objects.all(), required=False)
    photo = Reference(Photo.objects.all(), required=False)
    analyser = serializers.CharField(required=False, max_length=100)


class ReindexView(APIView):
    @extend_schema(request=Reindex, responses={202: QueuedSerializer})
    def post(self, request: Request) -> Response:
        """Analyse again: everything, or one folder, photo or analyser. Searches go on meanwhile."""
        return Response({"queued": jobs.reindex(**Reindex.made_in(request))}, 202)


class AnalyserSerializer(Output):
    name = serializers.CharField()
    version = serializers.CharField()


class AnalysersView(APIView):
    @extend_schema(responses=AnalyserSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The analysers, which can be run again one at a time."""
        versions = jobs.analyser_versions()
        return Response([{"name": name, "version": version} for name, version in versions.items()])

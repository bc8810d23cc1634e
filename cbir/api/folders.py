"""The folders that are indexed, and the server's directories to choose them from."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import platformdirs
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir.api.inputs import Input
from cbir.api.serializers import Output
from indexer import folders
from indexer.excludes import MAX_PATTERNS
from indexer.models import Folder
from indexer.paths import readable


class AbsolutePath(serializers.CharField):
    """On the server, whose working directory a caller cannot know."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=4096, trim_whitespace=False, **options)

    def run_validation(self, *data: Any) -> Path:
        path = Path(os.path.expanduser(super().run_validation(*data)))  # noqa: PTH111 never raises
        if not path.is_absolute():
            raise serializers.ValidationError("Give the whole path, such as /home/ada/Pictures.")
        return path


class FolderSerializer(Output):
    id = serializers.IntegerField()
    path = serializers.CharField(source="shown")
    excludes = serializers.ListField(child=serializers.CharField())
    files = serializers.IntegerField(source="file_count")
    offline = serializers.IntegerField(source="offline_count", help_text="Files out of reach.")
    scanned = serializers.DateTimeField(allow_null=True)
    problem = serializers.CharField(help_text="Why all or part of it could not be read.")


class Excludes(Input):
    excludes = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        max_length=MAX_PATTERNS,
        required=False,
        help_text="Patterns to leave out, as in .gitignore.",
    )


class NewFolder(Excludes):
    path = AbsolutePath()


class Folders(generics.GenericAPIView[Folder]):
    queryset = Folder.objects.exclude(path="")  # that one holds the uploads
    serializer_class = FolderSerializer
    lookup_field = "id"


class FoldersView(Folders, generics.ListAPIView[Folder]):
    """The folders that are indexed."""

    @extend_schema(request=NewFolder, responses={201: FolderSerializer})
    def post(self, request: Request) -> Response:
        """Index a folder of the server's. It is only ever read."""
        given = NewFolder.read(request.data)
        folder = folders.add(given["path"], given.get("excludes"))
        return Response(FolderSerializer(folder).data, 201)


class FolderView(Folders, generics.RetrieveAPIView[Folder]):
    """One folder."""

    @extend_schema(request=Excludes, responses=FolderSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Change what is left out of a folder."""
        given, folder = Excludes.read(request.data), self.get_object()
        if "excludes" in given:
            folders.set_excludes(folder, given["excludes"])
        return Response(FolderSerializer(folder).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Forget a folder and what was seen in its photos. Its files are not touched."""
        folders.forget(self.get_object())
        return Response(status=204)


class Where(Input):
    path = AbsolutePath(required=False, help_text="By default, the server's Pictures or home.")


class DirectorySerializer(Output):
    name = serializers.CharField()
    path = serializers.CharField()


class DirectoriesSerializer(Output):
    path = serializers.CharField()
    parent = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    directories = DirectorySerializer(many=True)


class DirectoriesView(APIView):
    @extend_schema(parameters=[Where], responses=DirectoriesSerializer)
    def get(self, request: Request) -> Response:
        """The directories within one of the server's, for choosing a folder."""
        pictures = platformdirs.user_pictures_path()
        start = pictures if pictures.is_dir() else Path.home()
        here = Path(os.path.normpath(Where.read(request.query_params).get("path", start)))
        try:
            inside = [
                path
                for path in here.iterdir()
                if not path.name.startswith(".") and os.path.isdir(path)  # noqa: PTH112 never raises
            ]
        except OSError as error:
            raise serializers.ValidationError(
                f"{here} cannot be listed: {error.strerror}."
            ) from None
        inside.sort(key=lambda path: path.name.casefold())
        return Response(
            {
                "path": readable(here),
                "parent": readable(here.parent) if here.parent != here else None,
                "directories": [
                    {"name": readable(path.name), "path": readable(path)} for path in inside
                ],
            }
        )

"""JSON in and out, with text that neither a database nor a client will choke on."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ParseError
from rest_framework.metadata import BaseMetadata
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if data is None:
            return b""
        try:
            # The standard library takes as long over a page's numbers as a quick search does.
            return orjson.dumps(data, JSONEncoder().default, orjson.OPT_PASSTHROUGH_DATETIME)
        except orjson.JSONEncodeError:  # a message may quote a path that is not UTF-8
            return json.dumps(data, cls=JSONEncoder, ensure_ascii=False).encode(errors="replace")


class Parser(BaseParser):
    """Every body is one object, of a size that is safe to hold in memory."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            data = json.loads(body)
            json.dumps(data, allow_nan=False)  # Python reads NaN and 1e999, which JSON lacks
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        return data


class NoMetadata(BaseMetadata):
    """OPTIONS answers with `Allow` alone, since the schema says the rest."""

    def determine_metadata(self, request: Any, view: Any) -> dict[str, Any]:
        return {}


class Negotiation(DefaultContentNegotiation):
    """Each endpoint has one format, so `Accept: image/jpeg` is no cause for a 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        first = next(iter(renderers))
        return first, first.media_type

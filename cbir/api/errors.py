"""One format for every error: `detail`, with `position`, `suggestions` or `fields` to help."""

from __future__ import annotations

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core import exceptions as django_errors
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import resolve
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from cbir.accounts.models import LastAdministrator
from indexer.errors import IndexerError, ModelUnavailable, PhotoOffline
from ontology.errors import QueryError

log = logging.getLogger(__name__)


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="What went wrong, and what to do about it.")
    position = serializers.IntegerField(required=False, help_text="In the query, from 0.")
    suggestions = serializers.ListField(child=serializers.CharField(), required=False)
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="What is wrong with each parameter.",
    )


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Turn what a view raised into its answer."""
    match error:
        case QueryError():
            extras = {"position": error.position, "suggestions": error.suggestions or None}
            given = {name: value for name, value in extras.items() if value is not None}
            return Response({"detail": error.message, **given}, 400)
        case exceptions.ValidationError():
            return Response(_invalid(error.detail), 400)
        case PhotoOffline() | LastAdministrator():
            return Response({"detail": str(error)}, 409)
        case ModelUnavailable():
            return Response({"detail": str(error)}, 503)
        case OperationalError():
            log.error("The database failed: %s", error)
            detail = (
                "The database is busy, full or out of reach. Try again, or see the server's log."
            )
            return Response({"detail": detail}, 503)
        case IndexerError():
            return Response({"detail": str(error)}, 400)
        case exceptions.NotAuthenticated():
            error.detail = exceptions.ErrorDetail(
                "Sign in, or send `Authorization: Bearer TOKEN`. `cbir token` prints one."
            )
    return exception_handler(error, context)


def _invalid(detail: Any) -> dict[str, Any]:
    by_field = detail if isinstance(detail, dict) else {api_settings.NON_FIELD_ERRORS_KEY: detail}
    fields = {name: _messages(problems) for name, problems in by_field.items()}
    sentences = fields.pop(api_settings.NON_FIELD_ERRORS_KEY, [])
    sentences += [f"{name}: {' '.join(messages)}" for name, messages in fields.items()]
    return {"detail": " ".join(sentences)} | ({"fields": fields} if fields else {})


def _messages(problems: Any) -> list[str]:
    if isinstance(problems, str):
        return [problems]
    nested = problems.values() if isinstance(problems, dict) else problems
    return list(dict.fromkeys(message for part in nested for message in _messages(part)))


# The rest answers for requests that no API view saw to the end.


@csrf_exempt
@login_not_required
def unknown_endpoint(request: HttpRequest) -> HttpResponse:
    if resolve(f"{request.path_info}/").func is unknown_endpoint:
        return _error("There is no such endpoint. /api/v1/docs/ lists them.", 404)
    return _error("This endpoint's path ends with a slash. Add it.", 404)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    match exception:
        case django_errors.DisallowedHost():
            detail = "This server does not go by that name. Add the name to CBIR_ALLOWED_HOSTS."
        case django_errors.RequestDataTooBig():
            detail = f"A body may hold {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes of text."
        case django_errors.TooManyFilesSent():
            detail = f"A request may hold {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files."
        case django_errors.BadRequest():
            detail = str(exception)
        case _:
            detail = "The request is malformed."
    return _error(detail, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return _error("Something went wrong in cbir. The server's log has the details.", 500)
    return defaults.server_error(request)


def _error(detail: str, status: int) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)

"""What every request and response goes through."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

# No inline script or style, and nothing from or to another site.
POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' blob: data:",
        "font-src 'self'",
        "connect-src 'self'",
        "form-action 'self'",
        "frame-ancestors 'none'",
        "base-uri 'none'",
    ]
)


def protective_headers(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers["Content-Security-Policy"] = POLICY
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return respond


def public_host(get_response: Handler) -> Handler:
    """Answers hold URLs of CBIR_URL, whichever allowed name a proxy has passed on."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        request.get_host()  # refuses the others
        request.META["HTTP_HOST"] = urlsplit(settings.PUBLIC_URL).netloc
        return get_response(request)

    return respond


def refuse_nul(get_response: Handler) -> Handler:
    """Neither PostgreSQL nor a file system can take a NUL, so none in a URL reaches a view."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address holds a NUL character. Remove it.")
        return get_response(request)

    return respond

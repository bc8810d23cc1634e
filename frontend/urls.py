"""The pages. Each is a shell that its script fills from the API."""

from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from cbir.accounts.models import Account


def page(route: str, name: str, *, for_administrators: bool = False) -> URLPattern:
    @require_safe
    def view(request: HttpRequest) -> HttpResponse:
        if for_administrators and not cast(Account, request.user).is_administrator:
            raise PermissionDenied
        return render(request, f"frontend/{name}.html")

    return path(route, view, name=name)


app_name = "frontend"
urlpatterns = [
    page("", "search"),
    page("compose/", "compose"),
    page("saved/", "saved"),
    page("words/", "words"),
    page("duplicates/", "duplicates"),
    page("account/", "account"),
    page("teach/", "teach", for_administrators=True),
    page("teach/word/", "lesson", for_administrators=True),
    page("library/", "library", for_administrators=True),
]

"""Who is calling, and what they may do. A view that names no permission is for administrators."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from cbir.accounts.models import Account, Grant, Token

if TYPE_CHECKING:
    from rest_framework.views import APIView


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Account, Grant] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if grant := Token.grant_of(secret.strip()):
            return grant.account, grant
        raise AuthenticationFailed("This token is not known. `cbir token` prints a new one.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def account_of(request: Request) -> Account:
    """The caller of a view whose permission has let them in."""
    assert isinstance(request.user, Account)
    return request.user


def is_search_only(request: Request) -> bool:
    return isinstance(request.auth, Grant) and request.auth.search_only


def administers(request: Request) -> bool:
    user = request.user
    return isinstance(user, Account) and user.is_administrator and not is_search_only(request)


class Viewers(BasePermission):
    """Anyone with an account or a token. For what changes nothing in the library."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_authenticated


class AccountHolders(BasePermission):
    """For an account's own things, which a search-only token may not touch."""

    message = "This token can only search."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_authenticated and not is_search_only(request)


class Administrators(BasePermission):
    message = "Only an administrator can do this."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return administers(request)


class ViewersRead(Administrators):
    """Viewers may GET, and administrators may do the rest."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        reads = request.method in SAFE_METHODS and request.user.is_authenticated
        return reads or administers(request)

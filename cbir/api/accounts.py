"""Accounts: everyone's, for an administrator, and one's own."""

from __future__ import annotations

from typing import Any

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.db import models
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import Throttled, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir.accounts import throttle
from cbir.accounts.models import LINK_LIFETIME, Account, SignInLink, keeping_an_administrator
from cbir.api.access import AccountHolders, account_of
from cbir.api.inputs import Input
from cbir.api.serializers import Output


class Password(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(write_only=True, trim_whitespace=False, max_length=1000, **options)


class Username(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        return Account.normalize_username(super().to_internal_value(data))


class AccountSerializer(Input, serializers.ModelSerializer[Account]):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.CharField: Username,
    }
    password = Password(
        required=False,
        validators=[validate_password],
        help_text="Without one, the account signs in by link.",
    )
    has_password = serializers.BooleanField(source="has_usable_password", read_only=True)

    class Meta:
        model = Account
        fields = ["id", "username", "role", "password", "has_password", "last_login"]
        read_only_fields = ["last_login"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "password" in attrs or not self.instance:
            attrs["password"] = make_password(attrs.get("password"))
        return attrs


class AccountsView(generics.ListCreateAPIView[Account]):
    """The people who may use this library. Administrators change things; viewers only search."""

    queryset = Account.objects.all()
    serializer_class = AccountSerializer


class AccountView(generics.RetrieveUpdateDestroyAPIView[Account]):
    """One account. Removing it removes its tokens and saved searches too."""

    queryset = Account.objects.all()
    serializer_class = AccountSerializer
    lookup_field = "id"
    http_method_names = ["get", "patch", "delete"]

    def perform_update(self, serializer: serializers.BaseSerializer[Account]) -> None:
        with keeping_an_administrator():
            account = serializer.save()
        _keep_signed_in(self.request, account)

    def perform_destroy(self, instance: Account) -> None:
        with keeping_an_administrator():
            instance.delete()


class SignInLinkSerializer(Output):
    url = serializers.CharField()
    expires = serializers.DateTimeField()


class SignInLinkView(generics.GenericAPIView[Account]):
    queryset = Account.objects.all()
    lookup_field = "id"

    @extend_schema(request=None, responses={201: SignInLinkSerializer})
    def post(self, request: Request, id: int) -> Response:
        """A link that signs one browser in to the account, once."""
        url = request.build_absolute_uri(SignInLink.issue(self.get_object()))
        link = {"url": url, "expires": timezone.now() + LINK_LIFETIME}
        return Response(SignInLinkSerializer(link).data, 201)


class MeView(APIView):
    permission_classes = [AccountHolders]

    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """The caller's account."""
        return Response(AccountSerializer(account_of(request)).data)


class PasswordChange(Input):
    current_password = Password(default="", allow_blank=True, help_text="If the account has one.")
    password = Password(validators=[validate_password])


class PasswordView(APIView):
    permission_classes = [AccountHolders]

    @extend_schema(request=PasswordChange, responses={204: None})
    def post(self, request: Request) -> Response:
        """Set the caller's password, which signs their other browsers out."""
        given, account = PasswordChange.read(request.data), account_of(request)
        if account.has_usable_password():
            if not throttle.admit(request, account.username):
                raise Throttled(detail=throttle.MESSAGE)
            if not account.check_password(given["current_password"]):
                raise ValidationError({"current_password": ["This is not your password."]})
            throttle.forgive(request, account.username)
        account.set_password(given["password"])
        account.save(update_fields=["password"])
        _keep_signed_in(request, account)
        return Response(status=204)


def _keep_signed_in(request: Request, account: Account) -> None:
    """A new password ends the account's sessions. The one that set it goes on."""
    if request.auth is None:
        update_session_auth_hash(request, account)

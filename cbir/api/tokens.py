"""API tokens. An administrator sees and revokes everyone's; a viewer, their own."""

from __future__ import annotations

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cbir.accounts.models import Token
from cbir.api.access import AccountHolders, account_of, administers
from cbir.api.inputs import Input


class TokenSerializer(Input, serializers.ModelSerializer[Token]):
    account = serializers.CharField(source="account.username", read_only=True)

    class Meta:
        model = Token
        fields = ["id", "name", "account", "search_only", "created"]


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(read_only=True, help_text="It is never shown again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class Tokens(generics.GenericAPIView[Token]):
    permission_classes = [AccountHolders]
    queryset = Token.objects.select_related("account")
    serializer_class = TokenSerializer
    lookup_field = "id"

    def filter_queryset(self, queryset: QuerySet[Token, Any]) -> QuerySet[Token, Any]:
        if administers(self.request):
            return queryset
        return queryset.filter(account=account_of(self.request))


class TokensView(Tokens, generics.ListAPIView[Token]):
    """The tokens that the caller may revoke."""

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token that acts as the caller's account, or that can only search."""
        token, secret = Token.issue(account_of(request), **TokenSerializer.read(request.data))
        return Response({**TokenSerializer(token).data, "secret": secret}, 201)


class TokenView(Tokens, generics.DestroyAPIView[Token]):
    """Revoke a token."""

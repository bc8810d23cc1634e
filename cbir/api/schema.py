"""What the OpenAPI schema says of every endpoint."""

from __future__ import annotations

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from cbir.api.access import BearerToken
from cbir.api.errors import ErrorSerializer
from cbir.api.paging import Page


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            error = self.resolve_serializer(ErrorSerializer, "response").ref
            content = {"application/json": {"schema": error}}
            for status, meaning in ("4XX", "The request is refused."), ("5XX", "A fault here."):
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation

    def get_override_parameters(self) -> list[Any]:
        return [Page] if self._is_list_view() and self._get_paginator() else []


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "`cbir token` prints one."}

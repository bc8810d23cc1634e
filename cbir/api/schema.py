"""What the OpenAPI schema says of every endpoint."""

from __future__ import annotations

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import force_instance
from rest_framework.fields import FileField

from cbir.api.access import BearerToken
from cbir.api.errors import ErrorSerializer
from cbir.api.paging import Page


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            for parameter in operation.get("parameters", []):
                if parameter["in"] == "query" and not parameter.get("required"):
                    parameter["allowEmptyValue"] = True  # `limit=` is the same as no `limit`
            error = self.resolve_serializer(ErrorSerializer, "response").ref
            content = {"application/json": {"schema": error}}
            for status, meaning in ("4XX", "The request is refused."), ("5XX", "A fault here."):
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation

    def get_summary(self) -> str:
        return " ".join(self.get_description().split()).partition(". ")[0].removesuffix(".")

    def map_parsers(self) -> list[str]:
        """One format for each body. Forms are read too, for curl's sake, but they have no types."""
        fields = getattr(force_instance(self.get_request_serializer()), "fields", {})
        has_file = any(isinstance(field, FileField) for field in fields.values())
        return ["multipart/form-data" if has_file else "application/json"]

    def get_override_parameters(self) -> list[Any]:
        is_paged = self._is_list_view() and hasattr(self.view, "paginator")
        return [Page] if is_paged else []


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "`cbir token` prints one."}

"""Lists come in order of id, and `next` goes on from an id, so no row is skipped or repeated."""

from __future__ import annotations

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import remove_query_param, replace_query_param

from cbir.api.inputs import MAX_ID, MAX_LIMIT, MAX_OFFSET, Input


class Page(Input):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET, default=0)
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="Start after this id, as `next` does."
    )
    count = serializers.IntegerField(
        min_value=0,
        max_value=MAX_ID,
        required=False,
        help_text="The first page's count, which `next` passes on so that rows are counted once.",
    )


class ById(BasePagination):
    def paginate_queryset(  # type: ignore[override]
        self, queryset: QuerySet[Any], request: Request, view: Any = None
    ) -> list[Any]:
        page = Page.read(request.query_params)
        start, limit = page["offset"], page["limit"]
        rows = list(queryset.filter(id__gt=page["after"]).order_by("id")[start : start + limit + 1])
        self.count = page["count"] if "count" in page else queryset.count()
        self.next = None
        if rows[limit:]:
            url = remove_query_param(request.build_absolute_uri(), "offset")
            url = replace_query_param(url, "count", self.count)
            self.next = replace_query_param(url, "after", rows[limit - 1].id)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"count": self.count, "next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["count", "next", "results"],
            "properties": {
                "count": {"type": "integer"},
                "next": {"type": "string", "nullable": True},
                "results": schema,
            },
        }

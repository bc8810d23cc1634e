"""Parameters that several endpoints take."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.request import Request

from cbir.api.links import LONGEST_SIGNING, Links
from cbir.search.ranking import Sort

MAX_ID = 2**53 - 1  # the last that JavaScript can count to
MAX_LIMIT = 1000
MAX_OFFSET = 10**9
SORTS = get_args(Sort)
LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?![A-Za-z])")
JSON_TYPES = [
    (serializers.BooleanField, (bool,), "true or false"),
    (serializers.IntegerField, (int, float), "a number, without quotes"),
    (serializers.FloatField, (int, float), "a number, without quotes"),
    (serializers.CharField, (str,), "text, in quotes"),
]


class Input(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        if not isinstance(data, QueryDict) and (wrong := dict(_mistyped(self, data))):
            raise serializers.ValidationError(wrong)
        return values

    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        """The checked values, or a 400."""
        return dict(cls.shared().run_validation(data))

    @classmethod
    @cache
    def shared(cls) -> Input:
        """Checking keeps no state, and a new serializer would copy each of its fields."""
        return cls()


def _mistyped(field: Any, value: Any, name: str = "") -> Iterator[tuple[str, list[str]]]:
    """Where JSON has one type and the schema another, such as 7 for "7". DRF would convert it."""
    if isinstance(value, dict) and isinstance(field, serializers.Serializer):
        for key, inner in field.fields.items():
            if key in value and not inner.read_only:
                yield from _mistyped(inner, value[key], name or key)
    elif isinstance(value, list) and hasattr(field, "child"):
        for item in value:
            yield from _mistyped(field.child, item, name)
    elif value is not None:
        for kind, types, wanted in JSON_TYPES:
            if isinstance(field, kind) and type(value) not in types:
                yield name, [f"Give {wanted}."]


class Flag(serializers.BooleanField):
    """`true` or `false`, as the schema says, and none of DRF's other spellings."""

    TRUE_VALUES = {"true", True}
    FALSE_VALUES = {"false", False}
    default_error_messages = {"invalid": "Give true or false."}

    def __init__(self, help_text: str) -> None:
        super().__init__(default=False, help_text=help_text)


class Probability(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if math.isnan(value):  # it would pass both bounds
            self.fail("invalid")
        return value


class Reference(serializers.IntegerField):
    """The id of a row, read as that row."""

    def __init__(self, rows: QuerySet[Any], **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)
        self.rows = rows

    def run_validation(self, *data: Any) -> Any:
        if row := self.rows.filter(id=super().run_validation(*data)).first():
            return row
        raise serializers.ValidationError("Nothing has this id.")


class Language(serializers.RegexField):
    """A language tag, of which only the first part counts."""

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^([A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,4})?$", **options)

    def run_validation(self, *data: Any) -> str:
        tag: str = super().run_validation(*data)
        return tag.partition("-")[0].lower()


def is_empty_form(request: Request) -> bool:
    """Django reads a garbled multipart body as one without fields."""
    return not request.data and request.content_type.startswith("multipart/")


def preferred_language(request: Request) -> str:
    first = LANGUAGE.match(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))
    return first[0].lower() if first else "en"


class Question(Input):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,  # an error's position counts from the first character sent
        help_text="The query. Without one, every photo matches, newest first.",
    )
    lang = Language(
        required=False, allow_blank=True, help_text="The query's language; else `Accept-Language`."
    )

    @classmethod
    def asked_in(cls, request: Request) -> dict[str, Any]:
        asked = cls.read(request.query_params)
        if request.method == "POST":
            posted = cls.read(request.data)
            asked |= {name: posted[name] for name in posted if name in request.data}
        return asked | {"lang": asked.get("lang") or preferred_language(request)}


class Ranking(Question):
    min_score = Probability(
        required=False, help_text="Where results end. 0 ranks every photo with any evidence."
    )
    sort = serializers.ChoiceField(SORTS, default="score")


class Signing(Input):
    sign_for = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=LONGEST_SIGNING,
        help_text="Make thumbnail and preview URLs work without a token, for this many seconds.",
    )

    @classmethod
    def context_for(cls, request: Request) -> dict[str, Links]:
        """What a serializer of photos needs, to write their URLs as `request` wants them."""
        return {"links": Links.of(request, Signing.read(request.query_params).get("sign_for"))}

"""Each account's saved searches. They are run again whenever they are read."""

from __future__ import annotations

from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, serializers

from cbir import search
from cbir.api.access import AccountHolders, account_of
from cbir.api.inputs import SORTS, Input, Language, Probability, preferred_language
from cbir.api.links import Links
from cbir.api.serializers import Picture
from cbir.saved.models import SavedSearch
from cbir.search.answers import Answer
from indexer.errors import IndexerError
from ontology.errors import QueryError
from ontology.language.scanner import MAX_LENGTH


def _run(saved: SavedSearch) -> Answer:
    options: dict[str, Any] = {"min_score": saved.min_score, "sort": saved.sort, "lang": saved.lang}
    return search.search(saved.q, limit=1, **options)


class SavedSearchSerializer(Input, serializers.ModelSerializer[SavedSearch]):
    q = serializers.CharField(allow_blank=True, trim_whitespace=False, max_length=MAX_LENGTH)
    min_score = Probability(required=False, allow_null=True)
    sort = serializers.ChoiceField(SORTS, required=False)
    lang = Language(required=False)
    count = serializers.IntegerField(read_only=True, help_text="Of its results now.")
    cover = Picture("thumbnail", source=None)
    error = serializers.CharField(read_only=True, help_text="Why it can no longer be answered.")

    class Meta:
        model = SavedSearch
        fields = [
            *("id", "name", "q", "min_score", "sort", "lang"),
            *("created", "count", "cover", "error"),
        ]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        lang = self.instance.lang if self.instance else preferred_language(self.context["request"])
        attrs.setdefault("lang", lang)
        if "q" in attrs:  # one that has stopped working can still be renamed
            search.search(attrs["q"], limit=0, lang=attrs["lang"])
        return attrs

    def to_representation(self, instance: Any) -> dict[str, Any]:
        instance.count, instance.cover, instance.error = 0, None, ""
        try:
            answer = _run(instance)
            instance.count = answer.count
            instance.cover = next((hit.photo for hit in answer.hits), None)
        except (QueryError, IndexerError) as error:  # a word of it was deleted, say
            instance.error = str(error)
        return super().to_representation(instance)


class SavedSearches(generics.GenericAPIView[SavedSearch]):
    permission_classes = [AccountHolders]
    queryset = SavedSearch.objects.all()
    serializer_class = SavedSearchSerializer
    lookup_field = "id"

    def filter_queryset(self, queryset: QuerySet[SavedSearch, Any]) -> QuerySet[SavedSearch, Any]:
        return queryset.filter(account=account_of(self.request))

    def get_serializer_context(self) -> dict[str, Any]:
        return {"request": self.request, "links": Links.of(self.request)}


class SavedSearchesView(SavedSearches, generics.ListCreateAPIView[SavedSearch]):
    """The caller's saved searches, each with its present count."""

    def perform_create(self, serializer: serializers.BaseSerializer[SavedSearch]) -> None:
        serializer.save(account=account_of(self.request))


class SavedSearchView(SavedSearches, generics.RetrieveUpdateDestroyAPIView[SavedSearch]):
    """One of the caller's saved searches."""

    http_method_names = ["get", "patch", "delete"]

"""Completion, the vocabulary, and users' own words."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from cbir import glossary
from cbir.api.access import Viewers, ViewersRead
from cbir.api.inputs import MAX_OFFSET, Input, Language, Question, preferred_language
from cbir.teaching import judging
from cbir.words import store
from ontology.entries import ENGLISH, Entry, Label, key_of
from ontology.language.scanner import MAX_LENGTH

KINDS = ["thing", "scenery", "look", "place", "relation", "connective", "quantity", "field"]


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _count() -> serializers.IntegerField:
    return serializers.IntegerField(allow_null=True, help_text="Of photos, where that is cheap.")


class HalfTyped(Question):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        max_length=MAX_LENGTH,
        help_text="The query, up to the cursor.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=50, default=8)


class CompletionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    start = serializers.IntegerField(help_text="`text` replaces the query from here on.")
    kind = serializers.CharField(help_text=f"One of {', '.join(KINDS)}.")
    count = _count()


class CompletionsSerializer(serializers.Serializer[Any]):
    results = CompletionSerializer(many=True)


class WordFilter(Question):
    q = serializers.CharField(default="", allow_blank=True, max_length=100, help_text="In a label.")
    parent = serializers.CharField(default="", allow_blank=True, help_text="List its children.")  # type: ignore[assignment]
    own = serializers.BooleanField(default=False, help_text="Only words that users have added to.")
    limit = serializers.IntegerField(min_value=1, max_value=200, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET, default=0)


class SynonymSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    lang = Language(default=ENGLISH)


class WordChange(Input):
    definition = serializers.CharField(
        required=False, allow_blank=True, help_text="A query, in English."
    )
    synonyms = SynonymSerializer(many=True, required=False)
    parents = _texts(required=False)
    comment = serializers.CharField(required=False, allow_blank=True)


class NewWord(WordChange):
    name = serializers.CharField(help_text="A shipped concept's name adds to that concept.")


class WordSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    label = serializers.CharField(help_text="Its name in the caller's language.")  # type: ignore[assignment]
    synonyms = SynonymSerializer(many=True)
    own_synonyms = SynonymSerializer(many=True, help_text="Those that users added.")
    parents = _texts()
    children = _texts()
    detectors = _texts(help_text="The evidence labels that ground it.")
    definition = serializers.CharField()
    reading = serializers.CharField(help_text="The definition, as understood.")
    notes = _texts(help_text="What was guessed in reading the definition.")
    synsets = _texts(help_text="In WordNet 3.0.")
    comment = serializers.CharField()
    own = serializers.BooleanField(help_text="Users made it, or added to it.")
    shipped = serializers.BooleanField()
    taught = serializers.BooleanField()
    count = _count()


class WordsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    results = WordSerializer(many=True)


class TurtleFile(Input):
    file = serializers.FileField()


class ImportedSerializer(serializers.Serializer[Any]):
    words = _texts()


class CompleteView(APIView):
    """The words that the grammar allows next in a half-typed query."""

    permission_classes = [Viewers]

    @extend_schema(parameters=[HalfTyped], responses=CompletionsSerializer)
    def get(self, request: Request) -> Response:
        asked = HalfTyped.asked_in(request)
        offers = glossary.completions(asked["q"], asked["lang"], asked["limit"])
        return Response(CompletionsSerializer({"results": offers}).data)


class WordsView(APIView):
    permission_classes = [ViewersRead]

    @extend_schema(operation_id="words_list", parameters=[WordFilter], responses=WordsSerializer)
    def get(self, request: Request) -> Response:
        """The concepts that pass every filter given; with none, those that have no parent."""
        asked, ontology = WordFilter.asked_in(request), store.current_ontology()
        names = glossary.find(ontology, asked["q"], asked["parent"], asked["own"])
        end = asked["offset"] + asked["limit"]
        page = {
            "count": len(names),
            "next": replace_query_param(request.build_absolute_uri(), "offset", end)
            if names[end:]
            else None,
            "results": glossary.describe(ontology, names[asked["offset"] : end], asked["lang"]),
        }
        return Response(WordsSerializer(page).data)

    @extend_schema(request=NewWord, responses={201: WordSerializer})
    def post(self, request: Request) -> Response:
        """Define a word, or give a shipped one synonyms. It can be searched for at once."""
        given = NewWord.read(request.data)
        return _word(request, store.add(_changed(Entry(given["name"]), given)), 201)


class WordView(APIView):
    permission_classes = [ViewersRead]

    @extend_schema(responses=WordSerializer)
    def get(self, request: Request, name: str) -> Response:
        """The concept that has this name or synonym."""
        return _word(request, _name_of(name))

    @extend_schema(request=WordChange, responses=WordSerializer)
    def put(self, request: Request, name: str) -> Response:
        """Replace the fields that are given. The rest of the word stays as it is."""
        store.current_ontology().refuse_widening(name)
        name, given = _name_of(name), WordChange.read(request.data)
        return _word(request, store.edit(name, lambda word: _changed(word, given)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Delete users' own word and its corrections, or what they added to a shipped one."""
        if key_of(name) not in store.own_words():
            raise Http404("Users have not added this word.")
        judging.delete_word(name)
        return Response(status=204)


class VocabularyView(APIView):
    permission_classes = [ViewersRead]
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "text/turtle"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """Users' own words, as Turtle."""
        download = {"Content-Disposition": 'attachment; filename="words.ttl"'}
        return HttpResponse(store.export_turtle(), "text/turtle; charset=utf-8", headers=download)

    @extend_schema(request=TurtleFile, responses=ImportedSerializer)
    def post(self, request: Request) -> Response:
        """Add the words of a Turtle file, replacing any of the same names: all of them, or none."""
        names = store.import_turtle(TurtleFile.read(request.data)["file"])
        return Response(ImportedSerializer({"words": names}).data)


def _name_of(label: str) -> str:
    if concept := store.current_ontology().concept(label):
        return concept.name
    raise Http404("No concept has this name.")


def _changed(word: Entry, given: dict[str, Any]) -> Entry:
    """Keeps what only Turtle can say: detectors, the kind of each label, separate definitions."""
    if "synonyms" in given:
        known = {(label.text, label.lang): label for label in word.labels}
        wanted = ((synonym["text"], synonym["lang"]) for synonym in given["synonyms"])
        word = replace(word, labels=tuple(known.get(each, Label(*each)) for each in wanted))
    if (definition := given.get("definition", word.definition)) != word.definition:
        word = replace(word, definitions=(definition,) if definition else ())
    parents, comment = given.get("parents", word.parents), given.get("comment", word.comment)
    return replace(word, parents=tuple(parents), comment=comment)


def _word(request: Request, name: str, status: int = 200) -> Response:
    [word] = glossary.describe(store.current_ontology(), [name], preferred_language(request))
    return Response(WordSerializer(word).data, status)


urlpatterns = [
    path("complete/", CompleteView.as_view()),
    path("words/", WordsView.as_view()),
    path("words/<path:name>/", WordView.as_view()),
    path("vocabulary/", VocabularyView.as_view()),
]

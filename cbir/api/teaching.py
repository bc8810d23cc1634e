"""Teaching words by example, and correcting what was found."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cbir.api.access import Viewers, ViewersRead, administers
from cbir.api.inputs import Input, Probability, Reference
from cbir.api.links import Links
from cbir.api.serializers import Box, Output, PhotoSerializer, Share
from cbir.judgements.models import Judgement
from cbir.teaching import judging, review
from indexer.models import Photo


class ExampleId(serializers.RegexField):
    def __init__(self) -> None:
        meaning = "A photo's id, or an upload's."
        super().__init__(r"^([0-9]{1,18}|u[0-9A-Za-z]{1,64})$", help_text=meaning)


class Outline(Box):
    child = Probability()

    def to_internal_value(self, data: Any) -> Any:
        box = tuple(super().to_internal_value(data))
        if len(box) == 4 and not (box[0] < box[2] and box[1] < box[3]):
            raise serializers.ValidationError("Give x0, y0, x1, y1 with x0 < x1 and y0 < y1.")
        return box


class JudgementSerializer(Output):
    id = serializers.IntegerField(help_text="Of the judgement. Delete that to take it back.")
    word = serializers.CharField()
    photo = serializers.IntegerField(allow_null=True, help_text="If it is in the library now.")
    positive = serializers.BooleanField()
    box = Box(allow_null=True)
    thumbnail = serializers.CharField()


class ProgressSerializer(Output):
    word = serializers.CharField()
    positives = serializers.IntegerField()
    negatives = serializers.IntegerField()
    accuracy = Share(allow_null=True, help_text="Cross-validated, from two examples of each kind.")


class TaughtWordsSerializer(Output):
    results = ProgressSerializer(many=True)


class TaughtWordSerializer(ProgressSerializer):
    examples = JudgementSerializer(many=True)


class TaughtWordsView(APIView):
    permission_classes = [Viewers]

    @extend_schema(operation_id="taught_list", responses=TaughtWordsSerializer)
    def get(self, request: Request) -> Response:
        """The words that were taught by example."""
        return Response(TaughtWordsSerializer({"results": review.taught_words()}).data)


class TaughtWordView(APIView):
    permission_classes = [ViewersRead]

    @extend_schema(responses=TaughtWordSerializer)
    def get(self, request: Request, word: str) -> Response:
        """A taught word's examples and accuracy."""
        return _describe(request, _taught(word))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, word: str) -> Response:
        """Forget a word's examples and corrections, and the word if nothing else grounds it."""
        judging.forget(_taught(word))
        return Response(status=204)


class MarkInput(Input):
    example = ExampleId()
    positive = serializers.BooleanField(default=True)
    box = Outline(required=False, allow_null=True)


class MarksInput(Input):
    examples = serializers.ListField(
        child=MarkInput(), min_length=1, max_length=judging.MOST_AT_ONCE
    )


class TeachView(APIView):
    @extend_schema(request=MarksInput, responses=TaughtWordSerializer)
    def post(self, request: Request, word: str) -> Response:
        """Teach a word, new or not. A verdict replaces an earlier one on that picture and box."""
        marks = [judging.Mark(**mark) for mark in MarksInput.read(request.data)["examples"]]
        return _describe(request, judging.teach(word, marks))


class ProposalsInput(Input):
    limit = serializers.IntegerField(min_value=1, max_value=100, default=12)


class ProposalSerializer(PhotoSerializer):
    score = Share()


class ProposalsSerializer(Output):
    results = ProposalSerializer(many=True)


class ProposalsView(APIView):
    permission_classes = [Viewers]

    @extend_schema(parameters=[ProposalsInput], responses=ProposalsSerializer)
    def get(self, request: Request, word: str) -> Response:
        """The photos that it would help most to judge next."""
        proposed = review.proposals(_taught(word), **ProposalsInput.read(request.query_params))
        for photo, score in proposed:
            vars(photo)["score"] = score
        answer = {"results": [photo for photo, _ in proposed]}
        return Response(ProposalsSerializer(answer, context={"links": Links.of(request)}).data)


class CorrectionInput(Input):
    photo = Reference(Photo.objects.all())
    word = serializers.CharField(max_length=100)


class CorrectionFilter(Input):
    photo = Reference(Photo.objects.all(), required=False)
    word = serializers.CharField(max_length=100, required=False)


class CorrectionsView(generics.GenericAPIView[Judgement]):
    permission_classes = [ViewersRead]
    queryset = Judgement.objects.filter(correction=True).only(
        "word", "positive", "source", "outline"
    )

    @extend_schema(
        operation_id="corrections_list",
        parameters=[CorrectionFilter],
        responses=JudgementSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """The corrections, of one `word` or `photo` if asked."""
        wanted, corrections = CorrectionFilter.read(request.query_params), self.get_queryset()
        if "word" in wanted:
            corrections = corrections & judging.of_word(wanted["word"])
        if "photo" in wanted:
            content = wanted["photo"].content
            corrections = corrections.filter(source=content.digest if content else "")
        page = _listed(request, self.paginate_queryset(corrections) or [])
        return self.get_paginated_response(JudgementSerializer(page, many=True).data)

    @extend_schema(request=CorrectionInput, responses={201: JudgementSerializer})
    def post(self, request: Request) -> Response:
        """Say that a photo does not show a word. Its look-alikes are demoted too."""
        given = CorrectionInput.read(request.data)
        (listed,) = _listed(request, [judging.correct(given["word"], given["photo"].id)])
        return Response(JudgementSerializer(listed).data, 201)


class JudgementView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Take back an example or a correction."""
        judging.withdraw(Judgement.objects.filter(id=_judgement(id).id))
        return Response(status=204)


class JudgementThumbnailView(APIView):
    permission_classes = [Viewers]

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> HttpResponse:
        """The copy that is kept of a judged picture."""
        judgement = _judgement(id)
        if review.has_left(judgement) and not administers(request):  # it may be private now
            raise PermissionDenied("This photo has left the library. Ask an administrator.")
        return HttpResponse(bytes(judgement.picture), content_type="image/jpeg")


def _judgement(id: int) -> Judgement:
    try:
        return Judgement.objects.get(id=id)
    except Judgement.DoesNotExist:
        raise NotFound("There is no example or correction with this id.") from None


def _taught(word: str) -> str:
    if name := judging.taught_name(word):
        return name
    raise NotFound("This word has not been taught. Give it some examples first.")


def _describe(request: Request, word: str) -> Response:
    judgements = judging.taught(word).only("word", "positive", "source", "outline").order_by("id")
    described = vars(review.progress(word)) | {"examples": _listed(request, judgements)}
    return Response(TaughtWordSerializer(described).data)


def _listed(request: Request, judgements: Iterable[Judgement]) -> list[dict[str, Any]]:
    photos, origin = review.photos_of(judgements), Links.of(request).origin
    return [
        {
            **vars(each),
            "box": each.box,
            "photo": photos.get(each.source),
            "thumbnail": f"{origin}/api/v1/judgements/{each.id}/thumbnail/",
        }
        for each in judgements
    ]

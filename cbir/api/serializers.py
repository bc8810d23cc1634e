"""Photos and answers as JSON. With no `links` in the context, URLs are bare paths."""

from __future__ import annotations

from dataclasses import asdict
from datetime import datetime
from typing import Any

from rest_framework import serializers

from cbir.api.links import Links
from cbir.search.answers import Answer, Hit
from indexer.models import SEARCHABLE, Photo, State

STATES = [state.value for state in State if state != State.GONE]


class Output(serializers.Serializer[Any]):
    pass


class Share(serializers.FloatField):
    """From 0 to 1, to no more digits than mean something."""

    def to_representation(self, value: float) -> Any:
        return round(float(value), 4)


class Box(serializers.ListField):
    child = serializers.FloatField()

    def __init__(self, **options: Any) -> None:
        meaning = "x0, y0, x1, y1, in fractions of the upright photo."
        super().__init__(min_length=4, max_length=4, help_text=meaning, **options)

    def to_representation(self, value: Any) -> list[float]:
        return [round(float(edge), 4) for edge in value]


def _wall_clock(taken: datetime) -> str:
    return taken.isoformat()[:19]


class WallClock(serializers.CharField):
    def to_representation(self, value: Any) -> str:
        return _wall_clock(value)


class Picture(serializers.CharField):
    """The URL of one of a photo's pictures. A photo that has not been read has none."""

    def __init__(self, picture: str, source: str | None = "*") -> None:
        super().__init__(source=source, allow_null=True, read_only=True)
        self.picture = picture

    def to_representation(self, value: Any) -> Any:
        links: Links = self.context.get("links") or Links()
        unread = isinstance(value, Photo) and value.state not in SEARCHABLE
        return None if unread else links.to(value, self.picture)


class PhotoSerializer(Output):
    id = serializers.IntegerField(help_text="It survives moves and reindexing.")
    name = serializers.CharField()
    path = serializers.CharField(help_text="For people to read. Fetch `original` for the file.")
    external_id = serializers.CharField(allow_null=True, help_text="Of an upload.")
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    taken = WallClock(allow_null=True, help_text="The camera's clock, as 2019-07-31T18:05:00.")
    thumbnail = Picture("thumbnail")
    preview = Picture("preview")
    original = Picture("original")


class RegionSerializer(Output):
    label = serializers.CharField()  # type: ignore[assignment]
    score = serializers.FloatField()
    box = Box()


class ExplanationSerializer(Output):
    description = serializers.CharField()
    value = serializers.FloatField()
    seen = serializers.BooleanField(help_text="By a detector. Otherwise it was inferred.")

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        return {**super().get_fields(), "children": ExplanationSerializer(many=True)}


class HitSerializer(PhotoSerializer):
    score = serializers.FloatField()
    provisional = serializers.BooleanField(help_text="True until the photo has been studied.")
    regions = RegionSerializer(many=True)
    explanation = ExplanationSerializer(allow_null=True)

    def to_representation(self, instance: Hit) -> dict[str, Any]:
        return _hit(instance, self.context.get("links") or Links())


def _hit(hit: Hit, links: Links) -> dict[str, Any]:
    """Spelt out, since going through the fields would take longer than the search."""
    photo = hit.photo
    return {
        "id": photo.id,
        "name": photo.name,
        "path": photo.path,
        "external_id": photo.external_id,
        "width": photo.width,
        "height": photo.height,
        "taken": photo.taken and _wall_clock(photo.taken),
        "thumbnail": links.to(photo, "thumbnail"),
        "preview": links.to(photo, "preview"),
        "original": links.to(photo, "original"),
        "score": hit.score,
        "provisional": hit.provisional,
        "regions": [vars(region) for region in hit.regions],
        "explanation": hit.explanation and asdict(hit.explanation),
    }


class FacetSerializer(Output):
    group = serializers.CharField()
    query = serializers.CharField()
    count = serializers.IntegerField()


class AnswerSerializer(Output):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True, help_text="GET this for the next page.")
    query = serializers.CharField(help_text="`q`, and a `like:` for each image sent.")
    reading = serializers.CharField(help_text="The query as understood, itself a valid query.")
    parts = serializers.ListField(child=serializers.CharField(), help_text="What `and` joins.")
    notes = serializers.ListField(child=serializers.CharField())
    cutoff = serializers.FloatField()
    facets = FacetSerializer(many=True)
    results = HitSerializer(many=True)

    def to_representation(self, instance: Answer) -> dict[str, Any]:
        # Spelt out, like a hit. A test holds both to the fields that they declare.
        answer, links = instance, self.context.get("links") or Links()
        return {
            "count": answer.count,
            "next": self.context.get("next"),
            "query": self.context.get("query", answer.reading),
            "reading": answer.reading,
            "parts": answer.parts,
            "notes": answer.notes,
            "cutoff": answer.cutoff,
            "facets": [
                {"group": f.group, "query": f.query, "count": f.count} for f in answer.facets
            ],
            "results": [_hit(hit, links) for hit in answer.hits],
        }

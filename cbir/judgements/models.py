"""What a user has said of a picture. Classifiers are derived from these rows, and never stored."""

from __future__ import annotations

from django.db import models

from ontology.tree import Box


class Judgement(models.Model):
    """That a picture, or a box in it, does or does not show a word. A new verdict is a new row."""

    word = models.CharField(max_length=100)
    correction = models.BooleanField()  # it overrules the detectors, and teaches no word
    positive = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)
    # A content digest or an upload's id. Unlike a photo's id, it holds if a folder is added again.
    source = models.CharField(max_length=64)
    outline = models.JSONField(null=True)

    # Of `picture`, and worked out again from it whenever the model is not that of `version`.
    version = models.CharField(max_length=100)
    vector = models.BinaryField()
    region_vector = models.BinaryField()  # empty without an outline
    picture = models.BinaryField()  # a small JPEG, which outlives the photo's file

    class Meta:
        indexes = [models.Index(fields=["correction", "word", "created"], name="lessons")]

    @property
    def box(self) -> Box | None:
        return tuple(self.outline) if self.outline else None

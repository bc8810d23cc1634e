from __future__ import annotations

import uuid

from django.db import models

from ontology.entries import Entry, Label


class Word(models.Model):
    """A concept of the users' own, or what they have added to a shipped one."""

    name = models.CharField(max_length=100, unique=True)
    labels = models.JSONField(default=list)  # each a text, a language and a kind
    parents = models.JSONField(default=list)
    detectors = models.JSONField(default=list)
    definitions = models.JSONField(default=list)
    comment = models.TextField(blank=True)

    @classmethod
    def of(cls, entry: Entry) -> Word:
        return cls(
            name=entry.name,
            labels=entry.labels,
            parents=entry.parents,
            detectors=entry.detectors,
            definitions=entry.definitions,
            comment=entry.comment,
        )

    def entry(self) -> Entry:
        return Entry(
            self.name,
            labels=tuple(Label(*label) for label in self.labels),
            parents=tuple(self.parents),
            detectors=tuple(self.detectors),
            definitions=tuple(self.definitions),
            comment=self.comment,
        )


class Revision(models.Model):
    """One row, whose stamp changes with the words. Writing it first also makes editors queue."""

    stamp = models.UUIDField()

    @classmethod
    def renew(cls) -> None:
        cls.objects.update_or_create(pk=1, defaults={"stamp": uuid.uuid4()})

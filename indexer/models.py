"""The catalogue: files hold photos, photos have content, and content has evidence."""

from __future__ import annotations

from django.db import models


class Content(models.Model):
    """One picture's pixels, whatever metadata surrounds them. It is analysed once."""

    digest = models.CharField(max_length=64, unique=True)
    studied = models.BooleanField(default=False)


class Evidence(models.Model):
    """One analyser's `Findings`."""

    content = models.ForeignKey(Content, models.CASCADE, related_name="evidence")
    analyser = models.CharField(max_length=40)
    version = models.CharField(max_length=200)
    findings = models.BinaryField()


class Photo(models.Model):
    """One search result. Identical copies share it, and its id survives moves and reindexing."""

    content = models.ForeignKey(Content, models.PROTECT, related_name="photos")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()


class Change(models.Model):
    """A note that a photo differs from what the search index holds, deleted once it is taken in."""

    photo_id = models.BigIntegerField()

"""A saved search keeps the question and not the answer, so it is always current."""

from django.conf import settings
from django.db import models


class SavedSearch(models.Model):
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    q = models.TextField()
    min_score = models.FloatField(null=True)
    sort = models.CharField(max_length=10, default="score")
    lang = models.CharField(max_length=10, default="en")
    created = models.DateTimeField(auto_now_add=True)

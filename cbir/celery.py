"""The Celery application, for tools that want one: `celery -A cbir`. `cbir worker` is simpler."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cbir.settings")
django.setup()

from indexer.tasks import app  # noqa: E402 - it needs Django's models

__all__ = ["app"]

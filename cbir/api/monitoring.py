"""For health checks and Prometheus."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework.request import Request
from rest_framework.views import APIView

from cbir import search
from cbir.api.access import Viewers
from cbir.search import publisher
from indexer import catalogue
from indexer.progress import backlog
from ontology.errors import QueryError

SEARCHES = Histogram(
    "cbir_search_seconds",
    "Time taken by searches: answered, refused as bad queries, or failed.",
    ["outcome"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


@contextmanager
def timed_search() -> Iterator[None]:
    started, outcome = time.perf_counter(), "failed"
    try:
        yield
        outcome = "answered"
    except QueryError:
        outcome = "refused"
        raise
    finally:
        SEARCHES.labels(outcome).observe(time.perf_counter() - started)


class Indexing(Collector):
    """Read from the database, so it covers the workers on every machine."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        files, queue = catalogue.status(), backlog()
        for name, meaning, value in [
            ("files", "Photo files in the library.", files["photos"]),
            ("files_searchable", "Files that searches can find.", files["searchable"]),
            ("files_studied", "Files that have been studied.", files["studied"]),
            ("files_pending", "Files waiting to be analysed.", files["pending"]),
            ("files_failed", "Files that could not be read.", files["failed"]),
            ("files_offline", "Files whose folder cannot be reached.", files["offline"]),
            ("indexing_paused", "1 while indexing is paused.", queue["paused"]),
            ("indexing_blocked", "1 while a problem stops indexing.", bool(queue["problem"])),
            ("indexing_seconds_left", "Estimated time to finish.", queue["seconds_left"] or 0),
            ("index_backlog", "Changes that search has yet to take in.", publisher.backlog()),
        ]:
            yield GaugeMetricFamily(f"cbir_{name}", meaning, value)


class MetricsView(APIView):
    permission_classes = [Viewers]

    @extend_schema(responses={(200, "text/plain"): str})
    def get(self, request: Request) -> HttpResponse:
        """Indexing and search, in Prometheus's text format."""
        registry = CollectorRegistry()
        registry.register(Indexing())
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # `cbir serve --processes` sets it
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        else:
            registry.register(SEARCHES)
        content_type = "text/plain; version=0.0.4; charset=utf-8"
        return HttpResponse(generate_latest(registry), content_type=content_type)


@require_safe
@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    """Answers once the database, the vocabulary and the index all have."""
    search.search("", limit=0)
    return JsonResponse({"status": "ok"})

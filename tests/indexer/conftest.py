"""A library for tests of bookkeeping, whose analysers only note what they were shown.

Tests of processes and faults run the real models instead.
"""

import itertools
import os
from collections import Counter
from dataclasses import dataclass

import pytest
from django.conf import settings
from django.db import connection
from PIL import ImageStat

from indexer import batch, catalogue, folders, jobs, leases, scanning
from indexer.models import Photo, Stage
from indexer.vision import analysers
from indexer.vision.evidence import Findings

collect_ignore = [] if connection.vendor == "sqlite" else ["test_scale.py"]  # of SQLite's planner


@dataclass
class Redness:
    name: str
    runs: Counter
    version: str = "1"

    def prepare(self):
        pass

    def find(self, view):
        self.runs.update([self.name])
        red = ImageStat.Stat(view.image).mean[0] / 255
        return Findings(scores={f"{self.name}:{self.version}": red})


class Library:
    def __init__(self, root):
        self.root = root
        self.runs = Counter()
        self.analysers = {name: Redness(name, self.runs) for name in ("glance", "near", "far")}
        self._clock = itertools.count(1_500_000_000)

    def write(self, path, data):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        os.utime(file, (0, next(self._clock)))
        return file

    def index(self, through=Stage.STUDY):
        """Returns how often each analyser ran."""
        self.runs.clear()
        scanning.scan()
        jobs.queue_overdue()
        while claimed := leases.claim(through, 1):
            self.run(claimed[0])
        return dict(self.runs)

    def run(self, lease, remote=False):
        try:
            batch.run(lease.id, settings.THREADS, lambda: None, remote=remote)
        finally:
            leases.release(lease)

    def ids(self):
        return dict(Photo.objects.values_list("name", "id"))

    def status(self):
        return {name: count for name, count in catalogue.status().items() if count}


@pytest.fixture
def library(transactional_db, tmp_path, monkeypatch):
    library = Library(tmp_path / "photos")
    glance, *study = library.analysers.values()
    monkeypatch.setattr(analysers, "GLANCE", glance)
    monkeypatch.setattr(analysers, "STUDY", tuple(study))
    library.root.mkdir()
    library.folder = folders.add(library.root)
    return library

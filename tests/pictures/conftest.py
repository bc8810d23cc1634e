import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest

from indexer import catalogue
from indexer.vision.evidence import Findings
from tests.api.clients import admin, viewer
from tests.pictures.asking import Asker

__all__ = ["admin", "viewer"]


@pytest.fixture(scope="session")
def studied(indexed_once):
    """What the real models found in the samples, by name and analyser."""
    query = """select name, analyser, findings from indexer_photo
        join indexer_evidence using (content_id) order by indexer_evidence.id"""
    found = defaultdict(dict)
    with closing(sqlite3.connect(indexed_once / "cbir.sqlite3")) as database:
        for name, analyser, data in database.execute(query):
            found[name][analyser] = Findings.from_bytes(data)
    return found


@pytest.fixture
def ids(db, samples, studied):
    """Puts the samples in the test's own catalogue, and gives their ids by stem."""
    entries = [catalogue.Analysed(name, found) for name, found in studied.items()]
    stems = [name.partition(".")[0] for name in studied]
    return dict(zip(stems, catalogue.add_analysed(samples, entries), strict=True))


@pytest.fixture
def ask(admin):
    return Asker(admin)

"""FAISS's shortlists against exact scans, with the sizes at which they take over scaled down."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest

from cbir.search import likeness, publisher, search
from cbir.search.index import vectors
from cbir.search.likeness import expansion, judges, neighbours, scanning
from indexer import catalogue
from indexer.vision.arrays import unit
from indexer.vision.evidence import SPACES
from tests.library import findings, region
from tests.pictures.asking import add_like, direction

PHOTOS, KINDS = 2400, 30
LENGTHS = {"content": 384, "colour": 64, "texture": 59, "layout": 192, "region": 48}
SPREAD = {"content": 0.8, "colour": 0.25, "texture": 0.08, "layout": 0.3, "region": 0.4}
BOX = "0.3,0.3,0.7,0.7"


@pytest.fixture(scope="module")
def photos():
    """Of a few kinds, with a dog in one of seven, which is no multiple of any kind."""
    rng, entries = np.random.default_rng(0), []
    kinds = {name: unit(rng.standard_normal((KINDS, length))) for name, length in LENGTHS.items()}
    for number in range(PHOTOS):
        own = {
            name: unit(kinds[name][number % KINDS] + SPREAD[name] * unit(rng.standard_normal(n)))
            for name, n in LENGTHS.items()
        }
        own["layout"] *= 4
        label, row = region("object:cat" if number % 7 else "object:dog")
        row["embedding"] = np.rint(127 * own.pop("region"))
        found = findings((label, row), vectors={SPACES[name]: x for name, x in own.items()})
        facts = {"taken": datetime(2000 + number % 11, 1, 1, tzinfo=UTC)}
        entries.append(catalogue.Analysed(f"{number}.jpg", {"glance": found}, facts=facts))
    return entries


@pytest.fixture
def many(db, photos):
    ids = catalogue.add_analysed(Path("/photos").resolve(), photos)
    assert len(ids) > vectors.FEWEST_INDEXED
    publisher.publish()
    return ids


def scale_down(monkeypatch):
    monkeypatch.setattr(scanning, "EXACT_UP_TO", 0)
    monkeypatch.setattr(scanning, "RESCORED", 100)
    monkeypatch.setattr(scanning, "RESCORED_BY_REGION", 100)


def first_page(answer):
    """But for photos that are nothing like the example, whose order is anyone's guess."""
    return [(x.photo.id, pytest.approx(x.score, abs=2e-4)) for x in answer.hits if x.score > 0.01]


def test_every_way_of_asking_gives_the_exact_first_page_and_says_that_it_is_approximate(
    many, monkeypatch
):
    add_like("in a segment too small for codes", direction(0))
    ways = "", "by:colour", "by:texture", "by:layout", f"region:{BOX}", f"unlike:{many[30]}"
    questions = [
        (f"like:{many[0]} {way} {condition}", least)
        for way in ways
        for condition in ("", "and dog", "and taken in 2003")
        for least in (None, 0)
    ]
    monkeypatch.setattr(expansion, "probe", lambda wanted, *_: judges.by_cosine(wanted[0]))
    exact = [search(query, limit=20, min_score=least) for query, least in questions]
    scale_down(monkeypatch)

    for (query, least), truth in zip(questions, exact, strict=True):
        answer = search(query, limit=20, min_score=least)
        assert first_page(truth) and not truth.notes
        assert first_page(answer) == first_page(truth), (query, least)
        assert answer.count == pytest.approx(truth.count, rel=0.05), (query, least)
        assert answer.notes == [likeness.APPROXIMATE]


def test_few_candidates_are_judged_exactly(many, monkeypatch):
    scale_down(monkeypatch)
    answer = search(f"like:{many[0]} and dog and taken in 2000")
    assert ([hit.photo.id for hit in answer.hits][:1], answer.notes) == ([many[0]], [])


def test_copies_are_suspected_through_inverted_lists(many, photos, monkeypatch):
    monkeypatch.setattr(neighbours, "LISTS_FROM", 1000)
    undated = [catalogue.Analysed(f"copy of {x.path}", x.findings) for x in photos[:50]]
    copies = catalogue.add_analysed(Path("/photos").resolve(), undated)

    pairs = np.concatenate(list(neighbours.suspects(publisher.current())))

    assert set(zip(copies, many, strict=False)) <= set(map(tuple, pairs.tolist()))
    assert len(pairs) <= neighbours.NEIGHBOURS * (PHOTOS + len(copies))

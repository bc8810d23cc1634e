"""The vectorised scorer agrees with the obvious one, on random trees and random evidence."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbir.search import publisher
from cbir.search.ranking import Matches
from cbir.search.scoring.scorer import Scorer
from cbir.words.store import shipped
from ontology import tree
from ontology.tree import And, Block, Concept, Not, Or, Related, Xor
from tests.library import add_photo, region
from tests.search import reference

LABELS = ["object:cat", "object:cup", "object:dog", "stuff:sky"]
nouns = st.sampled_from(
    [Concept(label, (label,)) for label in LABELS]
    + [Concept("pet", narrower=("object:cat", "object:dog"))]
)


def connected(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.one_of(several.map(And), several.map(Or), several.map(Xor), parts.map(Not))


looks = st.sampled_from(
    [
        tree.Trait("red"),
        tree.Size(0.1),
        tree.Size(0.02, 0.2),
        tree.Place((0, 0, 0.5, 1)),
        tree.Place((0.25, 0.25, 0.75, 0.75)),
    ]
)
relations = st.sampled_from(
    [shipped().concepts.relation(x) for x in ("above", "right of", "larger than", "close to")]
)


def related(blocks):
    two = st.tuples(blocks, blocks)
    kinds = st.lists(relations, min_size=1, max_size=2).map(tuple)
    return st.builds(Related, kinds, blocks | two.map(And) | two.map(Or))


tests = st.recursive(
    looks | related(st.builds(Block, nouns)),
    lambda inner: connected(inner) | related(st.builds(Block, nouns, inner)),
    max_leaves=3,
)
blocks = st.builds(Block, nouns, st.none() | tests)
bounds = st.sampled_from(
    [(0, 0), (0, 1), (0, None), (1, 1), (2, 3), (1, None), (3, None), (90, 99)]
)
counts = st.builds(lambda block, bound: tree.Count(block, *bound), blocks, bounds)
queries = st.recursive(blocks | counts, connected, max_leaves=4)


def random_photo(chance):
    def thing():
        # Sixteenths, which half floats hold exactly.
        (x0, x1), (y0, y1) = (sorted(chance.sample(range(17), 2)) for _ in "xy")
        box = (x0 / 16, y0 / 16, x1 / 16, y1 / 16)
        p = chance.choice([1, 4, 9, 13, 15, 16]) / 16
        return reference.Thing(chance.choice(LABELS), p, box, chance.random())

    things = [thing() for _ in range(chance.randrange(7))]
    return list({each.box: each for each in things}.values())


def test_it_agrees_with_the_obvious_scorer_at_every_cut_off(db, monkeypatch, either_way):
    monkeypatch.setattr("cbir.search.index.finding.SEEK_COST", 2)
    monkeypatch.setattr("cbir.search.scoring.scorer.STRIDE", 32)
    monkeypatch.setattr("cbir.search.index.building.COMMON", 0.6)
    chance, photos = random.Random(0), {}
    for number in range(70):
        photo = random_photo(chance)
        regions = [region(thing.label, thing.box, thing.p, red=thing.red) for thing in photo]
        photos[add_photo(f"{number}.jpg", *regions)] = photo
        if number in (60, 66):
            publisher.publish()
    index = publisher.current()
    assert len(index.segments) == 3

    @settings(max_examples=200)
    @given(queries, st.sampled_from([0, 0.05, 0.4, 0.8]), st.sampled_from([1, 1, 23]))
    def check(query, cutoff, step):
        rows, scorer = index.rows[::step], Scorer(index)
        if step == 1:
            matches = Matches.of(scorer, query, cutoff)
        else:
            matches = Matches(index, rows, scorer.score(query, rows, cutoff))
            matches = matches.take(np.flatnonzero(matches.scores >= cutoff))
        found = dict(zip(matches.photo_ids, matches.scores.tolist(), strict=True))
        for photo in index.fact("id").take(rows).tolist():
            expected = reference.score(query, photos[photo])
            if photo in found:
                assert found[photo] == pytest.approx(expected, abs=3e-3)
            else:
                assert expected < cutoff + 3e-3

    check()


@pytest.mark.parametrize("sort", ["score", "newest", "oldest"])
def test_pages_neither_repeat_nor_skip_photos_that_tie(db, sort):
    ids = [add_photo(f"{n}.jpg", region("object:dog", p=0.5 + n % 3 / 8)) for n in range(25)]
    index = publisher.current()
    matches = Matches.of(Scorer(index), Block(Concept("dog", ("object:dog",))), 0.4)
    paged = [photo for at in range(0, 30, 4) for photo in matches.page(sort, at, 4).photo_ids]
    best_first = [ids[n] for n in np.argsort([-(n % 3) for n in range(25)], kind="stable")]
    assert paged == (best_first if sort == "score" else ids)

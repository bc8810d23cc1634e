"""The one search function, which the command line, the API and the pages all call."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from cbir.search import browsing, publisher
from cbir.search.answers import Answer, Hit
from cbir.search.cards import cards
from cbir.search.caveats import caveats, excuses
from cbir.search.explaining import explain as explanations
from cbir.search.explaining import matching_regions
from cbir.search.likeness import uploads
from cbir.search.ranking import DEFAULT_CUTOFF, Matches, Sort
from cbir.search.scoring.scorer import Scorer
from cbir.words.store import current_ontology
from indexer import jobs
from ontology import Ontology
from ontology.logic import conjuncts, insisting
from ontology.tree import Query

NEAR_MISS = 0.25  # of the cut-off


def search(
    query: str,
    *,
    limit: int = 50,
    offset: int = 0,
    min_score: float | None = None,
    sort: Sort = "score",
    lang: str = "en",
    explain: bool = False,
    facets: bool = False,
    near_misses: bool = False,
    only: int | None = None,
) -> Answer:
    """A page of the photos that match. An empty query lists every photo, newest first.

    `near_misses` asks instead for those just under the cut-off, and `only` for one photo,
    whatever it scores. Raises `QueryError` for a query that cannot be answered.
    """
    ontology, index = current_ontology(), publisher.current()
    tree, notes = _read(ontology, query, lang)
    cutoff = DEFAULT_CUTOFF if min_score is None else min_score
    scorer = Scorer(index)
    if only is not None:
        rows = index.rows_of([only])
        scores = scorer.score(tree, rows) if tree and len(rows) else np.ones(len(rows), np.float32)
        matches = Matches(index, rows, scores)
    elif near_misses:
        matches = Matches.of(scorer, tree, NEAR_MISS * cutoff)
        matches = matches.take(np.flatnonzero(matches.scores < cutoff))
    else:
        matches = Matches.of(scorer, tree, cutoff)
    page = matches.page(_order(tree, sort), offset, limit)
    hits = _hits(scorer, ontology, tree, page, explain)
    if tree and (provisional := [hit.photo.id for hit in hits if hit.provisional]):
        jobs.prioritise(provisional)
    written = {part: ontology.write(part) for part in {tree, *conjuncts(tree)} if part}
    if not matches:
        notes += () if near_misses else excuses(tree)
    elif strict := insisting(tree):
        notes.append(f"To keep only the closest, try `{ontology.write(strict)}`.")
    return Answer(
        count=len(matches),
        reading=written.get(tree, ""),
        parts=[written[part] for part in conjuncts(tree)],
        notes=list(dict.fromkeys([*notes, *caveats(tree), *scorer.likeness.notes()])),
        cutoff=cutoff,
        hits=hits,
        facets=browsing.facets(index, ontology, matches.rows) if facets else [],
    )


def all_matches(
    query: str, *, min_score: float | None = None, sort: Sort = "score", lang: str = "en"
) -> Matches:
    """Every photo that `search` would give, in its order."""
    index = publisher.current()
    tree, _ = _read(current_ontology(), query, lang)
    cutoff = DEFAULT_CUTOFF if min_score is None else min_score
    matches = Matches.of(Scorer(index), tree, cutoff)
    return matches.page(_order(tree, sort), 0, len(matches))


def matching_ids(query: str, *, min_score: float | None = None) -> list[int]:
    return all_matches(query, min_score=min_score).photo_ids


def with_examples(query: str, images: Iterable[bytes]) -> str:
    """The query, asking also for likeness to these image files. They are kept only briefly."""
    likeness = " ".join(f"like:{uploads.keep(image)}" for image in images)
    return f"({query}) and {likeness}" if query.strip() and likeness else likeness or query


def _read(ontology: Ontology, query: str, lang: str) -> tuple[Query | None, list[str]]:
    if not query.strip():
        return None, []
    reading = ontology.read(query, lang)
    return reading.tree, list(reading.notes)


def _order(tree: Query | None, sort: Sort) -> Sort:
    return "newest" if tree is None and sort == "score" else sort


def _hits(
    scorer: Scorer, ontology: Ontology, tree: Query | None, page: Matches, explain: bool
) -> list[Hit]:
    # The scorer takes rows in rising order.
    rising = page.take(np.argsort(page.rows))
    regions, reasons = {}, {}
    if tree and page:
        found = matching_regions(scorer, ontology, tree, rising.rows, rising.scores)
        regions = dict(zip(rising.photo_ids, found, strict=True))
    if tree and page and explain:
        trees = explanations(scorer, ontology, tree, rising.rows)
        reasons = dict(zip(rising.photo_ids, trees, strict=True))
    photos = cards(page.photo_ids)
    studied = page.index.fact("studied").take(page.rows).tolist()
    return [
        Hit(photos[id], round(score, 4), not final, regions.get(id, []), reasons.get(id))
        for id, score, final in zip(page.photo_ids, page.scores.tolist(), studied, strict=True)
        if id in photos  # unless deleted within the last second
    ]

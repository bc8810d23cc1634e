"""The speed of a search by example in the library in CBIR_DATA_DIR, and how much of an exact
search's first page it finds. Grow the library first.
"""

from __future__ import annotations

import click
import numpy as np
import psutil

from benchmarks import ranks
from benchmarks.stopwatch import seconds
from cbir.search import publisher, search, warm
from cbir.search.index.snapshot import Index
from cbir.search.likeness import cues, examples, scanning
from cbir.search.scoring.scorer import Scorer
from cbir.words.store import current_ontology
from ontology.tree import Like

TOP = 20
FILTERS = "", "outdoors", "taken in 2019", "dog", "giraffe and taken in 2019"


@click.command(help=__doc__)
@click.option("--queries", default=20, type=click.IntRange(min=1))
@click.option("--filter", "filters", multiple=True, default=FILTERS, help="A query to join with.")
@click.option(
    "--by",
    default="content",
    type=click.Choice(["content", "colour", "texture", "layout", "region"]),
)
def main(queries: int, filters: tuple[str, ...], by: str) -> None:
    warm()
    index, rng = publisher.current(), np.random.default_rng(0)
    photos = index.fact("id")[index.rows]
    search(_like(photos[0], by))  # opens the FAISS indexes, as a server does once
    likes = {words: [_like(x, by) for x in rng.choice(photos, queries)] for words in filters}
    times = {words: [ranks.seconds(_both(words, x)) for x in likes[words]] for words in filters}
    click.echo(
        f"{len(photos):,} photos, {psutil.Process().memory_info().rss / 1e9:.2f} GB resident"
    )
    scan = _scan_seconds(len(photos))
    click.echo(f"an exact scan of 512 floats a photo: {1000 * scan:.0f} ms")
    for words in filters:
        median, slow = np.percentile(times[words], [50, 95])
        prior = _prior(index, words)
        recall = np.mean([_recall(index, prior, like, _both(words, like)) for like in likes[words]])
        click.echo(
            f"{words or 'no filter'} ({np.mean(prior >= 0.5):.2%} of photos): median "
            f"{1000 * median:.1f} ms ({scan / median:.1f} times as fast), 95th percentile "
            f"{1000 * slow:.1f} ms, recall@{TOP} {recall:.3f}"
        )


def _like(photo: int, by: str) -> str:
    if by != "region":
        return f"like:{photo} by:{by}"
    return ranks.like_region(photo, examples.regions(str(photo))[0].box)


def _both(words: str, like: str) -> str:
    return f"({words}) and {like}" if words else like


def _prior(index: Index, words: str) -> np.typing.NDArray[np.float32]:
    if not words:
        return np.ones(len(index.rows), np.float32)
    return Scorer(index).score(current_ontology().read(words).tree, index.rows)


def _recall(index: Index, prior: np.typing.NDArray[np.float32], like: str, query: str) -> float:
    """With the default cut-off or with none, whichever is worse. A tie for last place counts."""
    tree = current_ontology().read(like).tree
    assert isinstance(tree, Like)
    scores = prior * scanning.exactly(index, cues.wanted(tree, index)[0].judge, index.rows)
    best, recalls = np.sort(scores)[-TOP:], []
    for answer in search(query, limit=TOP), search(query, limit=TOP, min_score=0):
        rows = index.rows_of([hit.photo.id for hit in answer.hits])
        found = np.count_nonzero(scores[index.rows.searchsorted(rows)] >= best[0] - 1e-6)
        if due := np.count_nonzero(best >= answer.cutoff):
            recalls.append(found / due)
    return float(min(recalls))


def _scan_seconds(size: int) -> float:
    vectors = np.random.default_rng(0).random((size, 512), np.float32)
    times = [seconds(lambda: np.argpartition(-(vectors @ vectors[0]), TOP)) for _ in range(9)]
    return float(np.median(times))


if __name__ == "__main__":
    main()

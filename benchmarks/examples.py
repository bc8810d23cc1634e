"""Search by example in the library in CBIR_DATA_DIR."""

from __future__ import annotations

import time

import click
import numpy as np
from sklearn.metrics import average_precision_score

from cbir.search import matching_ids, publisher, search
from cbir.search.likeness import examples, judges, scanning
from cbir.search.scoring.scorer import Scorer
from cbir.words import current_ontology
from indexer.models import Photo
from indexer.vision.arrays import sigmoid
from ontology.tree import Aspect

TOP = 20
FILTERS = "", "outdoors", "taken in 2019", "dog"


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--queries", default=30, type=click.IntRange(min=1))
@click.option("--filter", "filters", multiple=True, default=FILTERS, help="A query to join with.")
def speed(queries: int, filters: tuple[str, ...]) -> None:
    """The time of a search, and its recall of the top 20 of an exact scan. Grow the library first."""
    index, rng = publisher.current(), np.random.default_rng(0)
    ids = index.fact("id")
    search(f"like:{ids[index.rows[0]]}")  # opens the FAISS indexes, as a server does once
    for words in filters:
        tree = current_ontology().read(words).tree if words else None
        prior = Scorer(index).score(tree, index.rows) if tree else np.ones(len(index.rows))
        chosen = rng.choice(ids[index.rows], queries).tolist()
        asked = [f"({words}) and like:{photo}" if words else f"like:{photo}" for photo in chosen]
        seconds = [_timed(query) for query in asked]
        recalls = []
        for photo, query in zip(chosen, asked, strict=True):
            probe = judges.by_cosine(examples.vector(str(photo), "content"), *judges.CONTENT)
            odds, _ = scanning.scan(index, probe, index.rows, exact=True)
            best = ids[index.rows[np.argpartition(-prior * sigmoid(odds), TOP)[:TOP]]]
            found = {hit.photo.id for hit in search(query, limit=TOP, min_score=0).hits}
            recalls.append(len(found.intersection(best.tolist())) / TOP)
        median, slow = 1000 * np.percentile(seconds, [50, 95])
        click.echo(
            f"{words or 'no filter'} ({np.mean(prior >= 0.5):.1%} of {len(prior):,} photos): median "
            f"{median:.0f} ms, 95th percentile {slow:.0f} ms, recall@{TOP} {np.mean(recalls):.3f}"
        )


@main.command()
def kinds() -> None:
    """Each aspect's mean average precision from the first photo of each kind, named KIND-N.jpg."""
    named = Photo.objects.order_by("-name").values_list("id", "name")
    kind_of = {photo: name.rpartition("-")[0] for photo, name in named}
    firsts = {kind: photo for photo, kind in kind_of.items()}
    for aspect in Aspect:
        precisions, right, seconds = [], 0, []
        for kind, photo in firsts.items():
            seconds.append(_timed(query := f"like:{photo} by:{aspect}"))
            truth = [kind_of[x] == kind for x in matching_ids(query, min_score=0) if x != photo]
            precisions.append(average_precision_score(truth, -np.arange(len(truth))))
            right += truth[0]
        click.echo(
            f"by:{aspect}: mean average precision {np.mean(precisions):.3f}, best match right "
            f"for {right} of {len(firsts)}, slowest {max(seconds):.2f} s"
        )


def _timed(query: str) -> float:
    started = time.perf_counter()
    search(query, limit=TOP)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()

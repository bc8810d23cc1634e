"""How well one prototype finds the others of its kind, by shape and by content.

The library in CBIR_DATA_DIR must hold photos named KIND-N.jpg, and no others.
"""

from __future__ import annotations

from collections import defaultdict

import click
import numpy as np

from benchmarks import ranks
from cbir.search import evaluation


@click.command(help=__doc__)
@click.option(
    "--every", is_flag=True, help="Take every photo as a prototype, not each kind's first."
)
def main(every: bool) -> None:
    kinds = defaultdict(list)
    for name, photo in ranks.ids_by_name().items():
        kinds[name.rpartition("-")[0]].append(photo)
    if len(kinds) < 2 or min(map(len, kinds.values())) < 2:
        raise click.ClickException(
            "Index two or more kinds, each of two or more KIND-N.jpg photos."
        )
    trials = [(x, set(kind)) for kind in kinds.values() for x in (kind if every else kind[:1])]
    for aspect in "content", "shape":
        results = [_trial(f"like:{photo} by:{aspect}", photo, kind) for photo, kind in trials]
        seconds, right, precision, f1 = np.transpose(results)
        click.echo(
            f"by:{aspect}: best match right for {right.sum():.0f} of {len(trials)}, mean average "
            f"precision {precision.mean():.3f}, F1 {f1.mean():.3f}, slowest {seconds.max():.2f} s"
        )


def _trial(query: str, prototype: int, kind: set[int]) -> tuple[float, ...]:
    return (
        ranks.seconds(query),
        ranks.ranked(query, [prototype])[0] in kind,
        *evaluation.quality(query, kind, [prototype]),
    )


if __name__ == "__main__":
    main()

"""`python -m training FOLDER [STEP...]`"""

from __future__ import annotations

from pathlib import Path

import click
from platformdirs import user_cache_path

from training import colours, faces, objects, phrases, ranges, report, scenes, stuff, text
from training.data import Data

# In order: each step may read the held-out heads of those before it.
STEPS = {
    "ranges": ranges.train,
    "embedding": stuff.train_embedding,
    "surfaces": stuff.train_surfaces,
    "stuff": stuff.train_calibration,
    "scenes": scenes.train_scenes,
    "settings": scenes.train_settings,
    "objects": objects.train_patches,
    "context": objects.train_context,
    "glance": objects.train_glance,
    "prototypes": objects.train_prototypes,
    "fusion": objects.train_fusion,
    "faces": faces.train,
    "phrases": phrases.train,
    "colours": colours.train,
    "text": text.train,
    "report": report.report,
}


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("steps", nargs=-1, type=click.Choice(list(STEPS)))
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=user_cache_path("cbir") / "training",
    help="Keeps the networks' outputs and the held-out heads between runs.",
)
def main(folder: Path, steps: tuple[str, ...], cache: Path) -> None:
    """Rebuild the heads (by default all) from the labelled photos in FOLDER."""
    for name, step in STEPS.items():
        if name in steps or not steps:
            click.echo(name)
            step(Data(folder, cache))


if __name__ == "__main__":
    main()

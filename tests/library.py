"""Photos for tests: made-up evidence where only search is tested, and real samples elsewhere."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import skimage.data

from indexer import catalogue
from indexer.vision.evidence import FOOTPRINT_SIDE, REGION, TRAITS, Findings

# Public-domain and CC0 photos that ship with scikit-image.
SAMPLES = {
    name: Path(skimage.data.data_dir, source)
    for name, source in {
        "astronaut.png": "astronaut.png",
        "cameraman.png": "camera.png",
        "cat.png": "chelsea.png",
        "coffee.png": "coffee.png",
        "grass.png": "grass.png",
        "motorcycle.png": "motorcycle_left.png",
        "rocket.jpg": "rocket.jpg",
        "stars.jpg": "hubble_deep_field.jpg",
    }.items()
}


def region(label, box=(0.3, 0.3, 0.7, 0.7), p=0.95, colour=(128, 128, 128), **traits):
    """A labelled box, such as `region("object:bus", red=0.9)`."""
    x0, y0, x1, y1 = box
    row = np.zeros((), REGION)
    row["probability"], row["box"], row["colour"] = p, box, colour
    row["centre"], row["area"] = ((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0) * (y1 - y0)
    row["traits"] = [round(255 * traits.get(trait, 0)) for trait in TRAITS]
    cells = (np.arange(FOOTPRINT_SIDE) + 0.5) / FOOTPRINT_SIDE
    bits = (1 << np.flatnonzero((cells > x0) & (cells < x1))).sum()
    row["footprint"] = bits * ((cells > y0) & (cells < y1))
    return label, row


def findings(*regions, scores=None, vectors=None, text=""):
    """Each label scores as its best region, unless `scores` says otherwise."""
    ranked = sorted(regions, key=lambda each: each[1]["probability"])
    return Findings(
        scores={label: float(row["probability"]) for label, row in ranked} | (scores or {}),
        labels=[label for label, _ in regions],
        regions=np.array([row for _, row in regions], REGION),
        vectors={space: np.asarray(v, np.float16) for space, v in (vectors or {}).items()},
        text=text,
    )


def add_photo(path, *regions, scores=None, vectors=None, text="", studied=True, **facts):
    """Catalogue a photo that has no file, and return its id. `facts` are fields of `Photo`."""
    found = findings(*regions, scores=scores, vectors=vectors, text=text)
    entry = catalogue.Analysed(path, {"glance": found}, studied, facts)
    return catalogue.add_analysed(Path("/photos").resolve(), [entry])[0]


def environment(data_dir):
    """For a `cbir` process with a library of its own."""
    ours = "DJANGO_SETTINGS_MODULE", "ORT_DISABLE_TELEMETRY"
    inherited = {name: x for name, x in os.environ.items() if name not in ours}
    return inherited | {"CBIR_DATA_DIR": str(data_dir), "CBIR_DATABASE_URL": ""}


def cbir(data_dir, *args, check=True, **variables):
    """Run the command as a user would."""
    done = subprocess.run(
        [sys.executable, "-m", "cbir", *map(str, args)],
        env=environment(data_dir) | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 or not check, done.stderr
    return done

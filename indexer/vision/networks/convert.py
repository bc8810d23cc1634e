"""The child process that turns a checkpoint into a folder with an ONNX graph."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

from indexer.vision.networks import architectures
from indexer.vision.networks.graph import Graph
from indexer.vision.networks.store import NETWORKS


def main(name: str, precision: str, destination: str, checkpoint: str, *extra_files: str) -> None:
    ranges = load_file(NETWORKS[name].ranges) if precision == "int8" else {}
    statistics = {layer: rows.astype(np.float32) for layer, rows in ranges.items()}
    floats = np.float16 if precision == "half" else np.float32
    graph = Graph(load_file(checkpoint), statistics, floats)
    model = graph.finish(getattr(architectures, name)(graph))
    draft = Path(f"{destination}.partial")
    draft.mkdir(exist_ok=True)
    onnx.save(model, draft / "model.onnx")
    for file in extra_files:
        shutil.copyfile(file, draft / Path(file).name)
    draft.rename(destination)


if __name__ == "__main__":
    main(*sys.argv[1:])

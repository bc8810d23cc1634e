"""Running the converted networks.

On a CPU, a network takes one photo on one thread, and photos go side by side. That beats both
batches and threads within an operation, and a photo's results never depend on its neighbours.
On CUDA, the threads' photos are gathered into batches, in half precision.
"""

from __future__ import annotations

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from indexer.errors import ModelUnavailable
from indexer.vision.arrays import Array
from indexer.vision.networks.batches import Batches
from indexer.vision.networks.store import Network, converted

T = TypeVar("T")
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# By default, cuDNN would time every way to convolve for each new shape of photo.
TUNING = {"cudnn_conv_algo_search": "HEURISTIC"}

log = logging.getLogger(__name__)
_loading, _probing = threading.Lock(), threading.Lock()
_batches: dict[Network, Batches] = {}


def side_by_side(
    work: Callable[..., T], *arguments: Iterable[Any], threads: int | None = None
) -> list[T]:
    # BLAS would start threads of its own under each of ours, and they spin while they wait.
    with (
        _thread_pools().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(threads or os.cpu_count()) as pool,
    ):
        return list(pool.map(work, *arguments))


def on_cuda() -> bool:
    with _probing:
        return _cuda_works()


def folder(network: Network) -> Path:
    return converted(network, "half" if network.quantised and on_cuda() else "int8")


def run(network: Network, **inputs: Array) -> list[Array]:
    # The others are too small to gain, and a search in words should take no memory on a GPU.
    cuda = network.quantised and on_cuda()
    session = load(folder(network) / "model.onnx", cuda=cuda)
    if cuda:
        return _batches.setdefault(network, Batches(partial(session.run, None))).run(inputs)
    outputs: list[Array] = session.run(None, inputs)
    return outputs


def load(path: Path, *, cuda: bool | None = None) -> Any:
    """The one session of this graph that all threads share: by default on CUDA, if that works."""
    with _loading:
        return _session(path, on_cuda() if cuda is None else cuda)


def open_session(model: Path | bytes, *, cuda: bool = False) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every shape of photo
    options.log_severity_level = 3
    if not cuda:
        return onnxruntime.InferenceSession(model, options, [CPU])
    # Its fallback would move a graph in half precision to the CPU, for good, after one error.
    providers = [(CUDA, TUNING), CPU]
    return onnxruntime.InferenceSession(model, options, providers, enable_fallback=False)


@cache
def _session(path: Path, cuda: bool) -> Any:
    try:
        return open_session(path, cuda=cuda)
    except Exception as error:  # ONNX Runtime's errors share no base class
        remedy = "Check that the GPU has memory free. If it has, delete" if cuda else "Delete"
        raise ModelUnavailable(
            f"Cannot load the model in {path.parent} ({type(error).__name__}). "
            f"{remedy} that folder, and it will be made again."
        ) from error


@cache
def _cuda_works() -> bool:
    """onnxruntime-gpu offers CUDA even where there is no GPU, driver or library to run it."""
    import onnxruntime

    if CUDA not in onnxruntime.get_available_providers():
        return False
    try:
        with redirect_stdout(sys.stderr):
            onnxruntime.preload_dlls()  # pip puts NVIDIA's libraries where no loader looks
        _try_cuda()
    except Exception as error:
        log.warning(
            "CUDA does not work here (%s), so the networks run on the CPU. "
            "It needs an NVIDIA GPU, its driver and `onnxruntime-gpu[cuda,cudnn]`.",
            " ".join(str(error).split()),
        )
        return False
    return True


def _try_cuda() -> None:
    """Run a graph that needs both cuBLAS and cuDNN, which is not loaded until it is used."""
    from indexer.vision.networks.graph import Graph

    ones = np.ones((1, 1, 2, 2), np.float32)
    graph = Graph({}, None, np.float16)
    x = graph.op("MatMul", graph.input("x", np.float32, [*ones.shape]), ones)
    model = graph.finish({"y": graph.op("MaxPool", x, kernel_shape=[2, 2])})
    session = open_session(model.SerializeToString(), cuda=True)
    if CUDA not in session.get_providers():
        raise RuntimeError("a library is missing")
    session.run(None, {"x": ones})


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

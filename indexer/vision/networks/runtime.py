"""Running the converted networks.

On a CPU, a network takes one photo on one thread, and photos go side by side. That beats both
batches and threads within an operation, and a photo's results never depend on its neighbours.
On CUDA, the threads' photos are gathered into batches, in half precision.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from indexer.errors import ModelUnavailable
from indexer.vision.arrays import Array
from indexer.vision.networks.batches import Batches
from indexer.vision.networks.store import Network, converted

T = TypeVar("T")
CUDA = "CUDAExecutionProvider"

_loading = threading.Lock()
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
    return CUDA in _providers()


def folder(network: Network) -> Path:
    return converted(network, "half" if on_cuda() else "int8")


def run(network: Network, **inputs: Array) -> list[Array]:
    session = load(folder(network) / "model.onnx")
    if network.quantised and on_cuda():
        return _batches.setdefault(network, Batches(partial(session.run, None))).run(inputs)
    outputs: list[Array] = session.run(None, inputs)
    return outputs


def load(path: Path) -> Any:
    """The one session of this graph that all threads share."""
    with _loading:
        return _session(path)


def open_session(model: Path | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every shape of photo
    options.log_severity_level = 3
    # By default, cuDNN would time every way to convolve for each new shape of photo.
    tuning = [{"cudnn_conv_algo_search": "HEURISTIC"} if x == CUDA else {} for x in _providers()]
    return onnxruntime.InferenceSession(model, options, _providers(), tuning)


@cache
def _session(path: Path) -> Any:
    try:
        return open_session(path)
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ModelUnavailable(
            f"Cannot load the model in {path.parent} ({type(error).__name__}). "
            "Delete that folder, and it will be made again."
        ) from error


@cache
def _providers() -> list[str]:
    import onnxruntime

    available = onnxruntime.get_available_providers()
    return [name for name in (CUDA, "CPUExecutionProvider") if name in available]


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

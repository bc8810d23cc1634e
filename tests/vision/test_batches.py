"""What runs on CUDA, run on the CPU: batches, in half precision."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from indexer.vision.arrays import unit
from indexer.vision.networks import inference, runtime, store
from indexer.vision.networks.batches import Batches


def test_requests_of_one_shape_that_wait_go_together_and_alone_if_that_fails():
    sizes, free = [], threading.Event()

    def network(inputs):
        sizes.append(len(inputs["x"]))
        free.wait()
        if 5 in inputs["x"]:
            raise MemoryError
        return [inputs["x"] * 2]

    batches = Batches(network)
    with ThreadPoolExecutor(6) as pool:
        asked = [np.full((1, width), n) for n, width in enumerate([1, 2, 2, 2, 3, 3])]
        answers = [pool.submit(batches.run, {"x": asked[0]})]
        while not sizes:
            time.sleep(0.01)
        answers += [pool.submit(batches.run, {"x": x}) for x in asked[1:]]
        while sum(map(len, list(batches._waiting.values()))) < 5:
            time.sleep(0.01)
        free.set()
    assert sorted(sizes) == [1, 1, 1, 2, 3]
    assert [x.result()[0].tolist() for x in answers[:5]] == [(2 * x).tolist() for x in asked[:5]]
    assert isinstance(answers[5].exception(), MemoryError)


@pytest.mark.parametrize(
    ("network", "side", "inputs"),
    [
        (store.DINOV2, 126, inference.dinov2_inputs),
        (store.DETR, 256, inference.detr_inputs),
        (store.RESNET, 128, lambda pixels: {"pixels": pixels[None]}),
    ],
    ids=["dinov2", "detr", "resnet"],
)
def test_a_batch_in_half_precision_agrees_with_single_photos(network, side, inputs, photo):
    each = [inputs(np.asarray(photo(x).resize((side, side)))) for x in ("cat.png", "coffee.png")]
    exact, half = (
        runtime.open_session(store.converted(network, precision) / "model.onnx")
        for precision in ("float", "half")
    )
    together = half.run(None, {name: np.concatenate([x[name] for x in each]) for name in each[0]})
    for i, alone in enumerate(each):
        for batched, expected in zip(together, exact.run(None, alone), strict=True):
            assert batched.dtype == np.float32
            assert unit(batched[i].ravel()) @ unit(expected.ravel()) > 0.999

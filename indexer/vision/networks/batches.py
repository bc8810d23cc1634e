"""Gather what several threads ask of one network into batches, without making any wait for more."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeAlias

import numpy as np

from indexer.vision.arrays import Array

Inputs: TypeAlias = dict[str, Array]  # a batch of one, by name
Request: TypeAlias = tuple[Inputs, Future[list[Array]]]


class Batches:
    """While the network is busy, requests pile up. Those of one shape then go together."""

    def __init__(self, network: Callable[[Inputs], list[Array]]) -> None:
        self._network = network
        self._waiting: dict[object, list[Request]] = defaultdict(list)
        self._joining, self._running = threading.Lock(), threading.Lock()

    def run(self, inputs: Inputs) -> list[Array]:
        shape, answer = tuple(x.shape for x in inputs.values()), Future[list[Array]]()
        with self._joining:
            self._waiting[shape].append((inputs, answer))
        with self._running:
            if not answer.done():
                with self._joining:
                    batch = self._waiting.pop(shape)
                self._answer(batch)
        return answer.result()

    def _answer(self, batch: list[Request]) -> None:
        asked, answers = zip(*batch, strict=True)
        try:
            outputs = self._network({x: np.concatenate([y[x] for y in asked]) for x in asked[0]})
        except Exception as error:
            if len(batch) == 1:
                answers[0].set_exception(error)
            else:  # it may have been too much for the GPU's memory, which is no photo's fault
                for request in batch:
                    self._answer([request])
        else:
            for i, answer in enumerate(answers):
                answer.set_result([output[i : i + 1] for output in outputs])

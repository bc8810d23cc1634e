"""Fitting a head: once on everything for the product, and once without each fold of the photos.

Heads that read other heads are fitted on the held-out ones' outputs, and so is every figure that
is reported, since a head is always surer of the photos that it was trained on.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn
from torch.nn import functional

from indexer.vision import heads
from indexer.vision.arrays import Array
from training.data import FOLDS, Data, Photo, held_out_path

Loss = Callable[[Tensor, Tensor], Tensor]


def yes_or_no(outputs: Tensor, targets: Tensor) -> Tensor:
    """Each output is a logit of its own. A target of NaN is unknown."""
    losses = functional.binary_cross_entropy_with_logits(
        outputs, targets.nan_to_num(), weight=~targets.isnan(), reduction="none"
    )
    return losses.sum(dim=1)


def one_of(outputs: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(outputs, targets, reduction="none")


@dataclass(frozen=True)
class Recipe:
    hidden: int = 0
    steps: int = 1500
    batch: int = 512
    rate: float = 0.01
    decay: float = 1e-4
    dropout: float = 0.0
    loss: Loss = yes_or_no


class Examples:
    def __init__(self) -> None:
        self._parts: list[tuple[Array, Array, Array, Array]] = []

    def add(self, photo: Photo, inputs: Array, targets: Array, weight: Array | float = 1) -> None:
        if count := len(inputs):
            rows = inputs.astype(np.float16), targets.reshape(count, -1).astype(np.float16)
            self._parts.append((*rows, np.broadcast_to(weight, count), np.full(count, photo.fold)))

    def arrays(self) -> list[Array]:
        """Inputs, targets, weights and folds."""
        return [np.concatenate(column) for column in zip(*self._parts, strict=True)]


def train(data: Data, name: str, examples: Examples, recipe: Recipe) -> None:
    inputs, targets, weights, folds = examples.arrays()
    publish(data, name, lambda fold: fit(inputs, targets, weights * (folds != fold), recipe))


def publish(data: Data, name: str, fit_without: Callable[[int | None], dict[str, Array]]) -> None:
    for fold in range(FOLDS):
        write(held_out_path(data.cache, name, fold), fit_without(fold))
    write(heads.path(name), fit_without(None))
    heads.read.cache_clear()
    heads.load.cache_clear()


def write(path: Path, arrays: dict[str, Array]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    draft.write_bytes(save({key: np.ascontiguousarray(x, np.float16) for key, x in arrays.items()}))
    draft.replace(path)


def fit(inputs: Array, targets: Array, weights: Array, recipe: Recipe) -> dict[str, Array]:
    """The arrays of a `Head`. Examples are drawn in proportion to their weights."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # weights that decay to nothing slow a CPU several times over
    torch.set_float32_matmul_precision("medium")  # bfloat16, on processors that have it
    draws = np.random.default_rng(0).choice(
        len(inputs), (recipe.steps, recipe.batch), p=weights / weights.sum()
    )
    sample = draws.ravel()[:20_000]
    mean = inputs[sample].mean(axis=0, dtype=np.float32)
    spread = inputs[sample].std(axis=0, dtype=np.float32) + 0.01
    x, y = torch.from_numpy(inputs), torch.from_numpy(targets)
    base_rates = y[sample].float().nanmean(dim=0).nan_to_num().clamp(1e-4, 1 - 1e-4)
    network = _Network(inputs.shape[1], base_rates.logit() * (recipe.loss is yes_or_no), recipe)
    groups: list[dict[str, Any]] = [
        {"params": [p for p in network.parameters() if p.ndim == 2], "weight_decay": recipe.decay},
        {"params": [p for p in network.parameters() if p.ndim == 1]},
    ]
    optimiser = torch.optim.Adam(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, recipe.steps, pct_start=0.1, cycle_momentum=False
    )
    shift, scale = torch.from_numpy(mean), torch.from_numpy(1 / spread)
    for batch in torch.from_numpy(draws):
        outputs = network(x.index_select(0, batch).float().sub_(shift).mul_(scale))
        optimiser.zero_grad()
        recipe.loss(outputs, y.index_select(0, batch).float()).mean().backward()
        optimiser.step()
        schedule.step()
    return network.arrays(mean, spread)


class _Network(nn.Module):
    def __init__(self, inputs: int, initial_bias: Tensor, recipe: Recipe):
        super().__init__()
        self.linear = nn.Linear(inputs, len(initial_bias))
        self.linear.weight.data.zero_()
        self.linear.bias.data = initial_bias
        self.hidden = nn.Linear(inputs, recipe.hidden) if recipe.hidden else None
        self.output = nn.Parameter(torch.zeros(recipe.hidden, len(initial_bias)))
        self.dropout = nn.Dropout(recipe.dropout)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.linear(x)
        if self.hidden is None:
            return y
        return torch.addmm(y, self.dropout(self.hidden(x).relu()), self.output)

    def arrays(self, mean: Array, spread: Array) -> dict[str, Array]:
        def standardising(layer: nn.Linear) -> tuple[Array, Array]:
            weight = layer.weight.detach().numpy().T / spread[:, None]
            return weight, layer.bias.detach().numpy() - mean @ weight

        arrays = dict(zip(("linear", "bias"), standardising(self.linear), strict=True))
        if self.hidden is not None:
            arrays["hidden"], arrays["hidden_bias"] = standardising(self.hidden)
            arrays["output"] = self.output.detach().numpy()
        return arrays

"""Fit the naming of colours to what captions call things, starting from a palette."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from indexer.vision import heads
from indexer.vision.arrays import Array
from indexer.vision.evidence import COLOURS
from indexer.vision.regions import colour
from indexer.vision.regions.arrays import to_lab
from training.colour_mentions import Example, examples_in
from training.data import FOLDS, Data

# How each colour comes out in photos: lit, shaded and faded. Model-labelled.
PALETTE = {
    "black": "000000 141414 242424 303030 161a24 20262e 221a16 161e18",
    "blue": "0000ff 000080 1e50c8 2878dc 141e50 1e3c78 28385a 3c5a8c 5078b4 6496dc 8cb4e6 a5c8f0"
    " 1e6ea0 3c96d2 78b9e6 143c5a 6482aa 3232b4 b9e1fa aabeeb",
    "brown": "8b4513 643c1e 462814 3c281e 784628 96643c a0522d 6e5032 82644b 5a4132 aa825a be9b6e"
    " 5a2d19 a08264 cdb491 96461e",
    "cyan": "00ffff 00c8d2 40e0d0 28aab4 82e1e6 149196",
    "green": "00ff00 008000 28a03c 14501e 1e3c23 3c6428 5a8232 82b43c 96d278 506e46 1e785a 144b3c"
    " 50b482 78915f 4b552d aad232 c8e6a0 787d0a 8ca032 b4dcaa 6e7832",
    "grey": "505050 696969 808080 969696 aaaaaa 5a6069 78808c 787369 969187 646964"
    " 5f5f5f 747474 8c8c8c 82827d 6e7378",
    "magenta": "ff00ff d21eb4 b41482 e63cd2 dc2896 c832c8",
    "orange": "ff8000 ffa500 f06e1e e65a14 d2781e ff9b46 fa6432 f0a050 d7501e",
    "pink": "ffc0cb ff69b4 f096b4 e6648c ff3c8c dc96a0 f0b4d7 c87891 dc3c78 fa9696",
    "purple": "800080 6428a0 8c50be 46235f 9678c8 b996dc 643c6e 8c5a96 a020f0 501946",
    "red": "ff0000 dc1e28 b4141e 8c1419 64141e c83c3c a03232 e64646 be1e41 782832 d2321e"
    " 800000 aa0a05 c81e0a",
    "white": "ffffff ebebeb d7d7d7 c8c8c8 d2dceb bec8d7 f0ebdc dcd2c3 fffae6",
    "yellow": "ffff00 ffd700 f0c828 dcbe1e f5e664 c8aa28 faf096 e6c864 d2d23c fabe14 b48c14",
}
# Captions hardly use these two, and call such things by a commoner name.
ALSO_CALLED = {"cyan": ("blue", "green"), "magenta": ("pink", "purple")}
# Captions leave out colours that apply, and now and then describe another instance.
MENTIONED, MISTAKEN = 0.8, 0.02
# A painted thing is called by its paint, even with this much window, tyre and highlight.
TRIM = {"black": 0.3, "grey": 0.22, "white": 0.13}
FEWEST_TO_REPORT = 10

SWATCHES = to_lab(np.frombuffer(bytes.fromhex(" ".join(PALETTE.values())), "u1").reshape(1, -1, 3))
NAMES = np.array(
    [np.equal(COLOURS, name) for name, codes in PALETTE.items() for _ in codes.split()], np.float32
)


@dataclass(frozen=True)
class Histograms:
    """Of every mask of every example, over a coarse cube of colours."""

    colours: Tensor  # [cells, 3], in Lab
    inside: Tensor  # [masks, cells]
    outside: Tensor
    owners: Tensor  # [masks, colours]: the example that each mask belongs to
    named: Tensor  # [examples, colours]

    @classmethod
    def of(cls, examples: list[Example]) -> Histograms:
        def coarsen(counts: Array) -> Array:
            return np.asarray(counts.reshape(-1, *[colour.LEVELS // 2, 2] * 3).sum((2, 4, 6)))

        def histograms(invert: bool) -> Tensor:
            rows = [
                np.bincount(colour.cells(each.pixels[mask ^ invert]), minlength=colour.LEVELS**3)
                for each in examples
                for mask in each.masks
            ]
            counts = torch.tensor(coarsen(np.array(rows))).flatten(1).float()
            return counts / counts.sum(1, keepdim=True).clamp(min=1)

        owners = torch.tensor([i for i, each in enumerate(examples) for _ in each.masks])
        return cls(
            torch.tensor(coarsen(colour.cube().T) / 8).flatten(1).T,
            histograms(invert=False),
            histograms(invert=True),
            owners[:, None].expand(-1, len(COLOURS)),
            torch.tensor(np.array([each.named for each in examples])).float(),
        )


class Namer(nn.Module):
    """`regions.colour`, in a form that can be differentiated."""

    def __init__(self) -> None:
        super().__init__()
        count = len(COLOURS)
        self.moves = nn.Parameter(torch.zeros(len(NAMES), 3))
        self.shared_moves = nn.Parameter(torch.zeros(count, 3))
        self.slopes = nn.Parameter(torch.tensor([4, 0.6, -2]))
        self.own_slopes = nn.Parameter(torch.zeros(count))
        self.mixing = nn.Parameter(torch.zeros(count, count))
        self.bias = nn.Parameter(torch.full([count], -1.5))

    def arrays(self) -> dict[str, Tensor]:
        names, eye = torch.tensor(NAMES), torch.eye(len(COLOURS))
        root, log, elsewhere = self.slopes
        linear = [eye * (root + self.own_slopes) + self.mixing, eye * log, eye * elsewhere]
        return {
            "prototypes": torch.tensor(SWATCHES[0]) + 5 * (self.moves + names @ self.shared_moves),
            "names": names,
            "linear": torch.cat(linear),
            "bias": self.bias,
        }

    def name_pixels(self, lab: Tensor) -> Tensor:
        arrays, softness = self.arrays(), torch.tensor(colour.SOFTNESS)
        prototypes = arrays["prototypes"] / softness
        nearness = lab / softness @ prototypes.T - prototypes.square().sum(1) / 2
        return nearness.softmax(1) @ arrays["names"] + 1e-6

    def logits(self, shares: Tensor, elsewhere: Tensor) -> Tensor:
        features = torch.cat([shares.sqrt(), (shares + colour.TRACE).log(), elsewhere.sqrt()], 1)
        return features @ self.arrays()["linear"] + self.bias

    def forward(self, data: Histograms) -> Tensor:
        """For each example, the probabilities of whichever instance fits each colour best."""
        names = self.name_pixels(data.colours)
        logits = self.logits(data.inside @ names, data.outside @ names + 1e-6)
        best = torch.zeros_like(data.named)
        return best.scatter_reduce(0, data.owners, logits, "amax", include_self=False).sigmoid()

    def prior(self) -> Tensor:
        """Stay near the palette, and keep the name of each swatch, plain or with TRIM."""
        targets = torch.tensor(NAMES)
        for rare, others in ALSO_CALLED.items():
            targets += (
                0.5 * targets[:, [COLOURS.index(rare)]] * torch.tensor(np.isin(COLOURS, others))
            )
        shares = self.name_pixels(torch.tensor(SWATCHES[0]))
        logits = self.logits(shares, torch.full_like(shares, 1 / len(COLOURS)))
        hued = torch.tensor(~NAMES[:, [COLOURS.index(name) for name in TRIM]].any(1))
        trim = torch.tensor([TRIM.get(name, 0) for name in COLOURS])
        painted = shares[hued] * (1 - trim.sum()) + trim
        on_trim = self.logits(painted, torch.full_like(painted, 1 / len(COLOURS)))
        return (
            0.7 * binary_cross_entropy_with_logits(logits, targets, reduction="sum")
            + 0.5
            * binary_cross_entropy_with_logits(
                on_trim, targets[hued] + 0.1 * (trim > 0), reduction="sum"
            )
            + 1.5 * (self.moves.square().sum() + self.shared_moves.square().sum())
            + 0.7 * self.mixing.square().sum()
            + 0.1 * (self.own_slopes.square().sum() + self.bias.var() * len(COLOURS))
        )


def fit(data: Histograms, chosen: Array) -> Namer:
    """Nothing here is random, so the same photos give the same weights."""
    namer, rows = Namer(), torch.from_numpy(chosen)
    optimiser = torch.optim.LBFGS(namer.parameters(), max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        said = MISTAKEN + (MENTIONED - MISTAKEN) * namer(data)[rows]
        total: Tensor = binary_cross_entropy(said, data.named[rows], reduction="sum")
        total = total + namer.prior()
        total.backward()
        return total

    optimiser.step(loss)
    return namer


def train(data: Data) -> None:
    examples = [each for photo in data.photos("coco-objects") for each in examples_in(photo)]
    histograms = Histograms.of(examples)
    folds = np.array([each.photo.fold for each in examples])
    held_out = np.zeros(histograms.named.shape)
    for fold in range(FOLDS):
        held_out[folds == fold] = fit(histograms, folds != fold)(histograms).detach()[folds == fold]
    _report("the palette alone", Namer()(histograms).detach().numpy(), histograms.named.numpy())
    _report("fitted, held out", held_out, histograms.named.numpy())

    arrays = fit(histograms, folds >= 0).arrays()
    save_file({k: v.detach().numpy() for k, v in arrays.items()}, heads.path(colour.HEAD))


def _report(title: str, scores: Array, named: Array) -> None:
    precisions = {
        name: average_precision_score(truth, score)
        for name, truth, score in zip(COLOURS, named.T, scores.T, strict=True)
        if truth.sum() >= FEWEST_TO_REPORT
    }
    said = scores >= 0.5
    print(
        f"colours, {title}: {len(named)} things, mean AP {np.mean([*precisions.values()]):.2f};",
        f"at 0.5, precision {named[said].mean():.2f} and recall {said[named > 0].mean():.2f};",
        ", ".join(f"{name} {precision:.2f}" for name, precision in precisions.items()),
    )

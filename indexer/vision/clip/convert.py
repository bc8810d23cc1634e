"""The child process that turns a CLIP or SigLIP folder into two ONNX graphs and a tokenizer."""

from __future__ import annotations

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from tokenizers import Tokenizer

from indexer.vision.clip import checkpoint, rounding, towers
from indexer.vision.clip.meanings import Meanings
from indexer.vision.networks.graph import Graph

# A config.json leaves out whatever has Transformers' default value.
DEFAULTS: dict[str, dict[str, Any]] = {
    "clip": {"hidden_act": "quick_gelu", "layer_norm_eps": 1e-5},
    "siglip": {"hidden_act": "gelu_pytorch_tanh", "layer_norm_eps": 1e-6},
}
LARGEST = 2**31  # bytes in an ONNX file


def convert(source: Path, destination: Path, *, exact: bool) -> None:
    config = _read(source / "config.json")
    if (kind := config.get("model_type", "not given")) not in DEFAULTS:
        raise ValueError(f"its type is {kind}")
    if not (weights := checkpoint.weights(source)):
        raise ValueError("it has no model.safetensors or pytorch_model.bin")
    for part in "vision", "text":
        if sum(array.nbytes for name, array in weights.items() if name.startswith(part)) > LARGEST:
            raise ValueError(f"its {part} tower takes over 2 GB")

    processor = _read(source / "preprocessor_config.json")
    mean, deviation = np.array([processor["image_mean"], processor["image_std"]], np.float32) * 255
    side = config["vision_config"].get("image_size", 224)
    length = len(weights["text_model.embeddings.position_embedding.weight"])
    tokenizer = _tokenizer(source, length, padded=kind == "siglip")

    image = partial(
        towers.image, tower=_tower(config, "vision"), side=side, mean=mean, deviation=deviation
    )
    text = partial(towers.text, tower=_tower(config, "text"))
    texts = [np.array(tokenizer.encode(each).ids, np.int64) for each in rounding.TEXTS]
    draft = Path(f"{destination}.partial")
    draft.mkdir(exist_ok=True)
    for name, build, samples in ("image", image, rounding.pictures(side)), ("text", text, texts):
        graph = Graph(weights, None if exact else rounding.statistics_for(build, weights, samples))
        onnx.save(graph.finish({"vector": build(graph)}), draft / f"{name}.onnx")
    tokenizer.save(str(draft / "tokenizer.json"))
    settings = {
        "side": side,
        "cropped": processor.get("do_center_crop", kind == "clip"),
        "ordinary": Meanings(draft).ordinary().tolist(),
    }
    (draft / "settings.json").write_text(json.dumps(settings))
    draft.rename(destination)


def _tower(config: dict[str, Any], part: str) -> towers.Tower:
    kind = config["model_type"]
    given = DEFAULTS[kind] | config[f"{part}_config"]
    heads = given.get("num_attention_heads", 8 if (kind, part) == ("clip", "text") else 12)
    layers = given.get("num_hidden_layers", 12)
    return towers.Tower(kind, layers, heads, given["hidden_act"], given["layer_norm_eps"])


def _tokenizer(source: Path, length: int, *, padded: bool) -> Any:
    tokenizer = Tokenizer.from_str(json.dumps(_read(source / "tokenizer.json")))
    tokenizer.enable_truncation(length)
    tokenizer.no_padding()
    if padded:
        token = _read(source / "tokenizer_config.json")["pad_token"]
        token = token["content"] if isinstance(token, dict) else token
        tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id(token))
    return tokenizer


def _read(path: Path) -> dict[str, Any]:
    try:
        return {**json.loads(path.read_bytes())}
    except (OSError, ValueError, TypeError) as error:
        raise ValueError(f"its {path.name} is missing or damaged") from error


def main(source: str, destination: str, precision: str) -> None:
    """The parent shows the last line of a failure."""
    try:
        convert(Path(source), Path(destination), exact=precision == "float")
    except KeyError as error:
        sys.exit(f"it lacks {error.args[0]}")
    except ValueError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])

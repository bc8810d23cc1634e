"""The child process that turns a CLIP or SigLIP folder into two ONNX graphs and a tokenizer."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoImageProcessor, AutoModel, PreTrainedTokenizerFast


class ImageTower(nn.Module):
    def __init__(self, model: Any, processor: Any):
        super().__init__()
        self.model = model
        self.mean, self.spread = torch.tensor([processor.image_mean, processor.image_std]) * 255

    def forward(self, pixels: Tensor) -> Any:
        standard = ((pixels - self.mean) / self.spread).permute(0, 3, 1, 2)
        return self.model.get_image_features(standard).pooler_output


class TextTower(nn.Module):
    def __init__(self, model: Any):
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor) -> Any:
        # No attention mask: CLIP never looks ahead at padding, and SigLIP was trained to see it.
        return self.model.get_text_features(ids).pooler_output


def main(source: str, destination: str) -> None:
    model, loading = AutoModel.from_pretrained(
        source,
        trust_remote_code=False,
        weights_only=True,
        dtype=torch.float32,
        output_loading_info=True,
    )
    if loading["missing_keys"]:
        sys.exit("some of its weights are missing")
    processor = AutoImageProcessor.from_pretrained(source, trust_remote_code=False)
    side = model.config.vision_config.image_size
    length = model.config.text_config.max_position_embeddings

    draft = Path(f"{destination}.partial")
    draft.mkdir(exist_ok=True)
    words = PreTrainedTokenizerFast.from_pretrained(source)
    tokenizer = words.backend_tokenizer
    tokenizer.enable_truncation(length)
    tokenizer.enable_padding(length=length, pad_id=words.pad_token_id, pad_token=words.pad_token)
    tokenizer.save(str(draft / "tokenizer.json"))
    for name, tower, example in (
        ("image", ImageTower(model, processor), torch.zeros(1, side, side, 3)),
        ("text", TextTower(model), torch.tensor([tokenizer.encode("a photo").ids])),
    ):
        path = draft / f"{name}.onnx"
        torch.onnx.export(tower.eval(), (example,), path, input_names=["input"], verbose=False)
    cropped, scale = bool(processor.do_center_crop), model.logit_scale.exp().item()
    settings = {"side": side, "cropped": cropped, "scale": scale}
    (draft / "settings.json").write_text(json.dumps(settings))
    draft.rename(destination)


if __name__ == "__main__":
    main(*sys.argv[1:])

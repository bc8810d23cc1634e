"""`python tiny_clip.py KIND FOLDER`: train a tiny CLIP or SigLIP on coloured shapes.

It runs in a process of its own, because PyTorch and FAISS do not always get on in one.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

COLOURS = ("red", "green", "blue")
SHAPES = ("circle", "bar")
THINGS = list(itertools.product(COLOURS, SHAPES))
WORDS = ["<pad>", "<unknown>", "<start>", "<end>", "a", "photo", "of", ".", *COLOURS, *SHAPES]
SIDE, LENGTH, STEPS = 32, 10, 250


def picture(colour, shape, random, size=(64, 64)):
    image = Image.new("RGB", size, (int(random.integers(200, 256)),) * 3)
    x, y = np.array(size) / 2 + random.uniform(-0.08, 0.08, 2) * min(size)
    radius = random.uniform(0.3, 0.4) * min(size)
    if shape == "circle":
        ImageDraw.Draw(image).circle((x, y), radius, colour)
    else:
        box = x - radius, y - radius / 4, x + radius, y + radius / 4
        ImageDraw.Draw(image).rectangle(box, colour)
    return image


def tokenizer():
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "<unknown>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    ends = [("<start>", 2), ("<end>", 3)]
    words.post_processor = processors.TemplateProcessing("<start> $A <end>", special_tokens=ends)
    return PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>")


def untrained(kind):
    import transformers as t

    # With one layer, the last token could not tell whether the others had looked ahead.
    tower = {"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 2}
    text = tower | {"vocab_size": len(WORDS), "max_position_embeddings": LENGTH}
    text |= {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    towers = {"text_config": text, "vision_config": tower | {"image_size": SIDE, "patch_size": 8}}
    square = {"height": SIDE, "width": SIDE}
    if kind == "siglip":
        return t.SiglipModel(t.SiglipConfig(**towers)), t.SiglipImageProcessor(size=square)
    processor = t.CLIPImageProcessor(size={"shortest_edge": SIDE}, crop_size=square)
    return t.CLIPModel(t.CLIPConfig(**towers, projection_dim=16)), processor


def leave_out_defaults(config, path):
    """As the published checkpoints do."""
    saved = json.loads(path.read_text())
    for part in "text_config", "vision_config":
        defaults = type(getattr(config, part))().to_dict()
        saved[part] = {
            key: value for key, value in saved[part].items() if value != defaults.get(key)
        }
    path.write_text(json.dumps(saved))


def main(kind, folder):
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    random, words = np.random.default_rng(0), tokenizer()
    model, processor = untrained(kind)
    prompts = "{}", "a photo of a {}."
    captions = [prompt.format(" ".join(thing)) for prompt in prompts for thing in THINGS]
    captions += [prompt.format("something") for prompt in prompts]
    ids = words(captions, padding="max_length", max_length=LENGTH, return_tensors="pt").input_ids
    # Its own captions fit a picture best, and the vague ones better than any other thing's.
    fits = torch.cat([torch.eye(len(THINGS))] * 2 + [torch.full((len(THINGS), 2), 0.35)], 1)
    optimiser = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS)
    for _ in range(STEPS):
        images = [picture(*thing, random) for thing in THINGS * 2]
        found = model(ids, processor(images, return_tensors="pt").pixel_values)
        optimiser.zero_grad()
        (found.image_embeds @ found.text_embeds.T - fits.repeat(2, 1)).square().mean().backward()
        optimiser.step()
        schedule.step()
    for part in model, processor, words:
        part.save_pretrained(folder)
    leave_out_defaults(model.config, Path(folder, "config.json"))

    # What Transformers itself makes of an oblong picture, for the converted model to agree with.
    example = picture("red", "bar", random, (90, 60))
    example.save(f"{folder}/example.png")
    found = model(ids, processor([example], return_tensors="pt").pixel_values)
    texts = dict(zip(captions, found.text_embeds.detach(), strict=True))
    np.savez(f"{folder}/example.npz", image=found.image_embeds.detach()[0], **texts)

    # The same weights in the other formats that checkpoints come in.
    torch.save(model.state_dict(), f"{folder}/pickled.bin")
    model.bfloat16().save_pretrained(f"{folder}/shards", max_shard_size="50KB")


if __name__ == "__main__":
    main(*sys.argv[1:])

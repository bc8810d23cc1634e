"""Drawn documents, screenshots and blanks: libraries are full of them, and the sets have none.

Without these, a white page is a sky, a dark screen is a night, and small print is never read.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from indexer.vision.arrays import Array
from training.data import Data, Photo

PAGES = 240
BLANK = 0.2  # of them
SIZES = (724, 1024), (472, 1024), (1024, 576), (1024, 768), (768, 1024), (1024, 1024)


@dataclass(frozen=True, eq=False)
class Page(Photo):
    seed: int = 0
    words: tuple[str, ...] = ()

    def image(self) -> Image.Image:
        return self._draw()[0]

    @cached_property
    def lines(self) -> Array:
        """The box of each line of text."""
        return self._draw()[1]

    def _draw(self) -> tuple[Image.Image, Array]:
        random = np.random.default_rng(self.seed)
        width, height = size = SIZES[random.integers(len(SIZES))]
        paper = random.choice([255, 255, 245, 225, 160, 40, 20, 0])
        image = Image.new("RGB", size, _shade(paper, 6, random))
        pen, lines = ImageDraw.Draw(image), []
        top = height if random.random() < BLANK else random.uniform(0.02, 0.1) * height
        bottom, margin = random.uniform(0.3, 0.95) * height, random.uniform(0.02, 0.15) * width
        usual, panels = random.uniform(9, 24), random.choice([0, 0.15])
        while top < bottom:
            font = ImageFont.load_default(usual * random.choice([1, 1, 1, 1, 1.8]))
            if random.random() < panels:
                panel = margin / 2, top, width * random.uniform(0.3, 1), top + 5 * usual
                pen.rounded_rectangle(panel, usual / 2, _shade(paper, 50, random))
            length = random.integers(2, int(1 + width / usual / 3))
            text = " ".join(random.choice(self.words, length))
            pen.text((margin, top), text, _shade(255 * (paper < 128), 30, random), font)
            lines.append(pen.textbbox((margin, top), text, font))
            top += (lines[-1][3] - top) * random.choice([1.3, 1.3, 1.3, 3])
        return image, (np.reshape(lines, (-1, 4)) / (size * 2)).clip(0, 1)


@cache
def pages(data: Data) -> list[Photo]:
    captions = (photo.labels["captions"][0] for photo in data.photos("coco-objects"))
    words = tuple(" ".join(captions).split()[:2000])
    folder = data.folder / "pages" / "photos"  # it names the cached outputs, and does not exist
    return [Page(folder / f"{n}.png", data.cache, {}, n, words) for n in range(PAGES)]


def _shade(grey: int, tint: int, random: np.random.Generator) -> tuple[int, ...]:
    return tuple((grey + random.integers(-tint, tint + 1, 3)).clip(0, 255).tolist())

"""From any of Pillow's modes, in any colour space, to opaque 8-bit sRGB."""

from __future__ import annotations

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageStat
from PIL.ExifTags import Base

WHITE, CHARCOAL = (255, 255, 255), (48, 48, 48)


def resizable(image: Image.Image) -> Image.Image:
    """The image in a mode with 8 bits a channel and no palette."""
    if image.mode.startswith(("I", "F")):
        return _eight_bit(image)
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("1", "L", "LA") else "RGBA"
    else:
        mode = {"1": "L", "L": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    return image if image.mode == mode else image.convert(mode)


def _eight_bit(image: Image.Image) -> Image.Image:
    levels = np.asarray(image)
    if image.mode.startswith("I;16"):
        grey = (levels >> 8).astype("u1")
        # Pillow turns the TIFF files whose zero is white only if they have 8 bits.
        tags = getattr(image, "tag_v2", {})
        return Image.fromarray(~grey if tags.get(Base.PhotometricInterpretation) == 0 else grey)
    # Floats and 32-bit integers do not say what white is, so take the usual value that fits.
    levels = np.nan_to_num(levels.astype("f4"), copy=False, posinf=0, neginf=0)
    peak = float(levels.max())
    white = next((usual for usual in (1, 255, 65535) if peak <= usual * 1.5), peak)
    return Image.fromarray((levels * (255 / white)).clip(0, 255).astype("u1"))


def srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """Takes what `resizable` returns, best after shrinking it."""
    alpha = None
    if image.mode in ("LA", "RGBA"):
        alpha, image = image.getchannel("A"), image.convert(image.mode[:-1])
    if profile and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    image = image.convert("RGB")
    image.info.clear()
    return image if alpha is None else _on_ground(image, alpha)


def _on_ground(image: Image.Image, alpha: Image.Image) -> Image.Image:
    """On white, unless the drawing is itself white and would vanish."""
    drawing = ImageStat.Stat(image.convert("L"), alpha)
    ground = CHARCOAL if drawing.count[0] and drawing.mean[0] > 240 else WHITE
    return Image.composite(image, Image.new("RGB", image.size, ground), alpha)


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is damaged, meant for another mode, or sRGB already."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
        )
    except (ImageCms.PyCMSError, OSError):
        return None
    if mode == "RGB":
        cube = np.mgrid[0:256:51, 0:256:51, 0:256:51].reshape(3, 1, -1).T
        moved = np.asarray(transform.apply(Image.fromarray(cube.astype("u1")))) - cube
        if np.abs(moved).max() <= 2:
            return None
    return transform

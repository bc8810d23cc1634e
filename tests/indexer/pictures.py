"""Picture files made to order."""

import io
import struct

import numpy as np
from PIL import Image

import indexer.decoding  # noqa: F401 - teaches Pillow to write HEIC


def picture(seed=0, size=(96, 64)):
    """Smooth colours with no symmetry, different for each seed."""
    cells = np.random.default_rng(seed).integers(40, 216, (3, 4, 3), dtype="u1")
    return Image.fromarray(cells).resize(size, Image.Resampling.BICUBIC)


def encode(image, kind="JPEG", **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def jpeg(seed=0, **options):
    return encode(picture(seed), **options)


def difference(first, second):
    """In mean levels of 255."""
    a, b = (np.asarray(x.convert("RGB").resize((16, 16)), float) for x in (first, second))
    return np.abs(a - b).mean()


def xmp(body="", attributes=""):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
      <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
          xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:exif="http://ns.adobe.com/exif/1.0/"
          {attributes}>{body}</rdf:Description>
      </rdf:RDF></x:xmpmeta>""".encode()


def keywords(*words):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in words)
    return f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>"


def dng(preview=None, orientation=1, size=(1200, 800), taken="0000:00:00"):
    """A RAW file of grey sensor data, with `preview` embedded as a JPEG."""
    mosaic = np.full(size[::-1], 20000, "<u2").tobytes()
    thumb = encode(preview) if preview else b""
    camera = {271: b"Acme\0", 272: b"Raw 1\0", 274: orientation, 50706: (1, 4, 0, 0)}
    camera[306] = f"{taken} 12:00:00\0".encode()
    sensor = {254: 0, 256: size[0], 257: size[1], 258: 16, 259: 1, 262: 32803, 277: 1}
    sensor |= {273: 2048 + len(thumb), 279: len(mosaic), 33421: 0x20002, 33422: (0, 1, 1, 2)}
    first = sensor
    if preview:
        first = {254: 1, 256: preview.width, 257: preview.height, 258: 8, 259: 7, 262: 6}
        first |= {273: 2048, 277: 3, 279: len(thumb), 330: 1024}
    directories = _directory(first | camera, 8).ljust(1016, b"\0") + _directory(sensor, 1024)
    return (b"II*\0\x08\0\0\0" + directories).ljust(2048, b"\0") + thumb + mosaic


def _directory(tags, offset):
    entries, extra = b"", b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, bytes):
            place = offset + 6 + 12 * len(tags) + len(extra)
            entries += struct.pack("<HHII", tag, 2, len(value), place)
            extra += value
        elif isinstance(value, tuple):
            entries += struct.pack("<HHI4B", tag, 1, 4, *value)
        elif tag == 33421:
            entries += struct.pack("<HHII", tag, 3, 2, value)
        else:
            entries += struct.pack("<HHII", tag, 3 if tag in (258, 274) else 4, 1, value)
    return struct.pack("<H", len(tags)) + entries + bytes(4) + extra

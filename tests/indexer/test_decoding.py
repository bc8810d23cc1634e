import io
import os
import struct
import sys
import zlib

import numpy as np
import psutil
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageDraw, PngImagePlugin

from indexer.decoding import decode, opened
from indexer.errors import PhotoOffline, UnreadablePhoto
from tests.indexer.pictures import difference, dng, encode, jpeg, picture

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.Image", "ignore:::PIL.TiffImagePlugin")

KINDS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP"]
TURN = Image.Transpose
STORED_AS = {
    2: TURN.FLIP_LEFT_RIGHT,
    3: TURN.ROTATE_180,
    4: TURN.FLIP_TOP_BOTTOM,
    5: TURN.TRANSPOSE,
    6: TURN.ROTATE_90,
    7: TURN.TRANSVERSE,
    8: TURN.ROTATE_270,
}
FILES = [encode(picture(), kind) for kind in KINDS]


def orientation(number):
    exif = Image.Exif()
    exif[0x0112] = number
    return exif.tobytes()


def digests(data):
    with opened(data) as file:
        return file.digest, file.content_digest


@pytest.mark.parametrize("data", FILES, ids=KINDS)
def test_content_decides_the_format(data, tmp_path):
    (path := tmp_path / "misnamed.dng").write_bytes(data)
    image = decode(path, 48)
    assert (image.mode, image.size) == ("RGB", (48, 32))
    assert difference(image, picture()) < 4


def test_a_small_picture_is_left_exactly_as_it_is():
    assert decode(encode(picture(), "PNG"), 1024).tobytes() == picture().tobytes()


@pytest.mark.parametrize(
    ("kind", "number"), [*(("JPEG", n) for n in STORED_AS), *((kind, 6) for kind in KINDS[1:6])]
)
def test_pictures_come_out_upright(kind, number):
    data = encode(picture().transpose(STORED_AS[number]), kind, exif=orientation(number))
    with opened(data) as file:
        assert file.size == (96, 64)
        assert difference(file.render(96), picture()) < 4


@pytest.mark.parametrize(
    "data",
    [
        jpeg(progressive=True),
        jpeg()[:-2],
        jpeg() + b"\0\0\0\x18ftypmp42" + bytes(5000),
        jpeg(exif=b"Exif\0\0II*\0\xff\xff\xff\x7fnonsense"),
        jpeg(exif=orientation(0)),
        jpeg(icc_profile=b"not a profile"),
        encode(picture().convert("CMYK")),
        encode(picture(), "MPO", save_all=True, append_images=[picture(1)]),
    ],
    ids=["progressive", "no end", "motion", "bad exif", "turn 0", "bad icc", "cmyk", "stereo"],
)
def test_odd_jpegs(data):
    assert difference(decode(data, 96), picture()) < 4


@pytest.mark.parametrize(
    ("marker", "body"),
    [
        (0xE0, b"JFIF\0"),
        (0xE2, b"ICC_PROFILE\0"),
        (0xED, b"Photoshop 3.0\08BIM\4\4"),
        (0xEE, b"Adobe"),
    ],
)
def test_a_jpeg_with_a_metadata_segment_that_stops_short(marker, body):
    segment = bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body
    data = encode(picture().transpose(STORED_AS[6]), exif=orientation(6), extra=segment)
    assert difference(decode(data, 96), picture()) < 4


def tiff(*pages):
    with tifffile.TiffWriter(buffer := io.BytesIO()) as writer:
        for levels, options in pages:
            writer.write(levels, **options)
    return buffer.getvalue()


def test_tiffs_of_scanners():
    grey = picture().convert("L")
    negative = ~(np.asarray(grey, "u2") * 257)
    assert difference(decode(tiff((negative, {"photometric": "miniswhite"})), 96), grey) < 2
    pages = (np.asarray(grey)[::8, ::8], {"subfiletype": 1}), (np.asarray(grey), {})
    assert decode(tiff(*pages), 96).size == (96, 64)


def test_a_tiff_that_cannot_be_read_is_not_taken_for_raw():
    with pytest.raises(UnreadablePhoto, match="TIFF, or of a kind"):
        decode(tiff((np.zeros((220, 300), "f2"), {})), 96)


def test_the_colour_profile_is_honoured():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    data = encode(Image.new("RGB", (8, 8), "blue"), "PNG", icc_profile=swapped)
    assert difference(decode(data, 8), Image.new("RGB", (8, 8), "red")) < 2


@pytest.mark.parametrize(
    ("kind", "dtype", "scale"),
    [("PNG", "u2", 257), ("TIFF", ">u2", 257), ("TIFF", "i4", 257), ("TIFF", "f4", 1 / 255)],
)
def test_deep_grey_is_scaled_not_clipped(kind, dtype, scale):
    grey = picture().convert("L")
    deep = Image.fromarray((np.asarray(grey, float) * scale).astype(dtype))
    assert difference(decode(encode(deep, kind), 96), grey) < 2


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("ink", [0, 255])
def test_line_art_on_a_transparent_ground_stays_visible(mode, ink):
    art = Image.new("RGBA", (64, 64), (ink, ink, ink, 0))
    ImageDraw.Draw(art).line((0, 32, 64, 32), (ink, ink, ink, 255), 8)
    shown = decode(encode(art.convert(mode), "PNG"), 32).convert("L")
    assert abs(shown.getpixel((16, 16)) - shown.getpixel((16, 2))) > 150


def test_a_200_megapixel_jpeg_is_within_the_limit():
    assert decode(encode(Image.new("L", (16320, 12240), 90)), 512).size == (512, 384)


@pytest.mark.parametrize(("width", "decoded"), [(4032, 504), (3600, 512), (4200, 512)])
def test_a_jpeg_comes_a_little_short_where_that_halves_the_scale_of_decoding(width, decoded):
    assert decode(encode(Image.new("L", (width, 3024), 90)), 512).width == decoded


def test_a_bomb_is_refused_from_its_header():
    data = bytearray(encode(picture(), "PNG"))
    data[16:24] = struct.pack(">II", 20000, 20000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(UnreadablePhoto, match="megapixels"):
        decode(bytes(data), 96)


def test_a_huge_file_is_refused_from_its_size(tmp_path):
    (path := tmp_path / "huge.jpg").write_bytes(jpeg())
    os.truncate(path, 3 << 30)
    with pytest.raises(UnreadablePhoto, match="larger than 2 GB"):
        decode(path, 96)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a JPEG"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a JPEG"),
        (encode(picture(size=(640, 480)))[:4000], "incomplete"),
        (encode(picture(), "PNG")[:2000], "incomplete"),
    ],
    ids=["empty", "html", "postscript", "half a jpeg", "half a png"],
)
def test_unreadable_files_say_why(data, reason):
    with pytest.raises(UnreadablePhoto, match=reason):
        decode(data, 96)


def test_a_missing_file_is_offline_not_broken(tmp_path):
    with pytest.raises(PhotoOffline):
        decode(tmp_path / "gone.jpg", 96)


@settings(max_examples=150)
@given(st.sampled_from(FILES), st.integers(0, 400), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_gives_a_picture_or_a_reason(data, position, noise):
    try:
        with opened(data[:position] + noise + data[position + len(noise) :]) as file:
            file.metadata()
            assert file.render(32).mode == "RGB"
    except UnreadablePhoto as error:
        assert "\n" not in str(error)


def test_metadata_changes_the_file_digest_alone():
    for plain, edited in (
        (jpeg(), jpeg(comment="edited", exif=orientation(1))),
        (encode(picture(), "PNG"), encode(picture(), "PNG", exif=orientation(1))),
    ):
        assert digests(plain)[0] != digests(edited)[0]
        assert digests(plain)[1] == digests(edited)[1]


def test_pictures_that_look_different_never_share_content():
    retouched = picture()
    retouched.putpixel((5, 5), tuple(level + 1 for level in retouched.getpixel((5, 5))))
    assert digests(encode(picture(), "PNG"))[1] != digests(encode(retouched, "PNG"))[1]
    assert digests(jpeg())[1] != digests(jpeg(exif=orientation(6)))[1]


@pytest.mark.parametrize("name", ["shot.dng", "shot.tif", os.fsdecode(b"no\xebl.dng")])
def test_a_raw_file_shows_its_preview_upright(tmp_path, name):
    upright = picture(size=(600, 900))
    (path := tmp_path / name).write_bytes(dng(upright.transpose(STORED_AS[6]), orientation=6))
    with opened(path) as file:
        assert file.size == (800, 1200)
        assert file.metadata()["camera"] == "Acme Raw 1"
        assert difference(file.render(96), upright) < 4


@pytest.mark.parametrize("preview", [None, picture(size=(160, 120))], ids=["none", "tiny"])
def test_a_raw_file_without_a_large_preview_is_developed(preview):
    assert decode(dng(preview), 512).size == (512, 341)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts the bytes read")
@pytest.mark.parametrize("name", ["shot.dng", os.fsdecode(b"no\xebl.dng")])
def test_the_glance_reads_little_of_a_raw_file(tmp_path, name):
    counters = psutil.Process().io_counters
    (path := tmp_path / name).write_bytes(dng(picture(size=(900, 600)), size=(3000, 2000)))
    decode(path, 96)  # imports read files too
    before = counters().read_chars
    with opened(path) as file:
        assert file.digest != file.content_digest
        file.metadata()
        file.render(512)
    assert counters().read_chars - before < path.stat().st_size / 10


def test_a_png_with_megabytes_of_editing_history():
    (notes := PngImagePlugin.PngInfo()).add_text("history", "layer " * 1_000_000, zip=True)
    assert difference(decode(encode(picture(), "PNG", pnginfo=notes), 96), picture()) == 0

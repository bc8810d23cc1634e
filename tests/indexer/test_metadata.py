import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from indexer.decoding import decode, metadata, opened, raw
from tests.indexer.pictures import encode, jpeg, keywords, picture, xmp

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")


def read(data, *sidecars):
    with opened(data) as file:
        return file.metadata(sidecars)


def exif(taken="2019:07:04 18:30:05", latitude=(33, 52, 12), make="NIKON CORPORATION"):
    tags = Image.Exif()
    tags[Base.Make], tags[Base.Model], tags[Base.Rating] = make, "NIKON D70", 2
    tags.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken
    tags.get_ifd(IFD.GPSInfo).update(
        {GPS.GPSLatitudeRef: "S", GPS.GPSLatitude: latitude, GPS.GPSLongitude: (151, 12, 0)}
    )
    return tags.tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF"])
def test_exif(kind):
    assert read(encode(picture(), kind, exif=exif())) == {
        "taken": datetime(2019, 7, 4, 18, 30, 5, tzinfo=UTC),
        "camera": "NIKON D70",
        "latitude": pytest.approx(-33.87),
        "longitude": pytest.approx(151.2),
        "rating": 2,
        "keywords": [],
    }


def test_a_bad_field_costs_only_itself():
    found = read(jpeg(exif=exif("0000:00:00 00:00:00", [IFDRational(1, 0)] * 3, "A\0\x1b[2J")))
    assert (found["taken"], found["latitude"], found["rating"]) == (None, None, 2)
    assert found["camera"] == "A [2J NIKON D70"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_exif_that_is_nonsense_stops_no_photo(kind):
    data = encode(picture(), kind, exif=exif()).replace(b"MM\0*", b"????", 1)
    assert read(data)["camera"] == ""
    assert decode(data, 96).size == (96, 64)


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(6, 120), st.sampled_from([0, 1, 2, 5, 255])), max_size=4))
def test_no_damage_to_its_exif_stops_a_jpeg(damage):
    tags = Image.Exif()
    tags.load(exif())
    tags[Base.XResolution], tags[Base.Orientation] = 72.0, 1
    block = bytearray(tags.tobytes())
    for position, byte in damage:
        block[position] = byte
    data = jpeg(exif=bytes(block))
    assert read(data)["keywords"] == []
    assert sorted(decode(data, 96).size) == [64, 96]


def test_iptc_keywords_in_either_encoding():
    words = ["été".encode(), "Zürich".encode("cp1252")]
    records = b"".join(b"\x1c\x02\x19" + len(word).to_bytes(2) + word for word in words)
    block = b"Photoshop 3.0\0" + b"8BIM\x04\x04\0\0" + len(records).to_bytes(4) + records
    data = jpeg(extra=b"\xff\xed" + (len(block) + 2).to_bytes(2) + block)
    assert read(data)["keywords"] == ["été", "Zürich"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sidecar_overrides_the_file_and_adds_its_keywords(tmp_path, encoding):
    packet = xmp(
        keywords("写真", "beach") + "<exif:DateTimeOriginal>2001-02-03</exif:DateTimeOriginal>",
        'xmp:Rating="5" exif:GPSLatitude="48,30N" exif:GPSLongitude="2,15W"',
    )
    (sidecar := tmp_path / "a.xmp").write_text(packet.decode(), encoding)
    found = read(jpeg(exif=exif(), xmp=xmp(keywords("beach", "dog"))), sidecar)
    assert found["keywords"] == ["写真", "beach", "dog"]
    assert (found["rating"], found["taken"].year, found["camera"]) == (5, 2001, "NIKON D70")
    assert (found["latitude"], found["longitude"]) == (48.5, -2.25)


@pytest.mark.parametrize(
    "packet", [b"<unclosed", b'<!DOCTYPE x [<!ENTITY a "word">]>' + xmp(keywords("&a;"))]
)
def test_a_bad_sidecar_is_ignored(tmp_path, packet):
    (sidecar := tmp_path / "a.xmp").write_bytes(packet)
    found = read(jpeg(exif=exif()), sidecar, tmp_path / "missing.xmp")
    assert (found["keywords"], found["rating"]) == ([], 2)


def test_a_sidecar_that_is_not_understood_is_named(tmp_path, caplog):
    (sidecar := tmp_path / "a.xmp").write_bytes(xmp(keywords("é")).decode().encode("cp1252"))
    read(jpeg(), sidecar)
    assert "a.xmp' was not understood: not well-formed" in caplog.text


def test_keywords_that_are_paths_and_dates_that_are_vague():
    tree = keywords("Places|Rome").replace("dc:subject", "lr:hierarchicalSubject")
    packet = xmp(tree, 'xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmp:CreateDate="1975"')
    found = read(jpeg(xmp=packet))
    assert (found["keywords"], found["taken"].year) == (["Rome"], 1975)


def test_raw_files_that_are_not_laid_out_as_tiff():
    def directory(tags):
        (made := Image.Exif()).update(tags)
        return made.tobytes().removeprefix(b"Exif\0\0")

    whole = Image.Exif()
    whole.load(exif())
    boxes = {
        b"CMT1": directory({Base.Model: "NIKON D70", Base.Rating: 2}),
        b"CMT2": directory(whole.get_ifd(IFD.Exif)),
        b"CMT4": directory(whole.get_ifd(IFD.GPSInfo)),
    }
    canon = b"\0\0\0\x0cftypcrx " + b"".join(
        (len(body) + 8).to_bytes(4) + name + body for name, body in boxes.items()
    )
    olympus = b"MMOR" + exif().removeprefix(b"Exif\0\0MM\0*")
    for data in canon, olympus:
        assert metadata.read(picture(), raw.exif(io.BytesIO(data)), []) == read(jpeg(exif=exif()))


def test_seconds_written_as_zero_over_zero_are_none():
    found = read(jpeg(exif=exif(latitude=(33, IFDRational(522, 10), IFDRational(0, 0)))))
    assert found["latitude"] == pytest.approx(-33.87)

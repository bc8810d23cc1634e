import socket

import pytest
from PIL import Image, ImageDraw, ImageFont
from skimage import data

from indexer.vision import ocr
from indexer.vision.analysers import analyse


def text_in(image):
    reader = ocr.Reader()
    reader.prepare()
    return analyse([reader], image.convert("RGB"))[reader.name].text


def with_sign(words):
    image = Image.fromarray(data.rocket())
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(30)
    left, top, right, bottom = draw.textbbox((90, 120), words, font)
    draw.rectangle((left - 10, top - 10, right + 10, bottom + 10), "green")
    draw.text((90, 120), words, "white", font)
    return image


def test_a_sign_is_read():
    assert "FIRE EXIT" in text_in(with_sign("FIRE EXIT"))


def test_a_scanned_page_is_read():
    assert "segmentation" in text_in(Image.fromarray(data.page()))


def test_a_dark_screenshot_in_small_type_is_read():
    image = Image.new("RGB", (460, 1024), "#111")
    words = "Your parcel arrives on Thursday between nine and eleven\n" * 6
    ImageDraw.Draw(image).text((20, 60), words, "white", ImageFont.load_default(12), spacing=9)
    assert "Thursday" in text_in(image)


@pytest.mark.parametrize("photo", [data.chelsea, data.grass])
def test_a_photo_that_shows_no_writing_is_not_read(photo, monkeypatch):
    monkeypatch.setattr(ocr, "read", lambda image: pytest.fail("it was read"))
    assert text_in(Image.fromarray(photo())) == ""


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (1024, 3), (1024, 16), (16, 1024)])
def test_blank_pictures_of_any_shape_hold_no_text(size):
    assert ocr.read(Image.new("RGB", size, "white")) == []


def test_reading_needs_no_network(monkeypatch):
    for name in "getaddrinfo", "create_connection":
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("it went online"))
    ocr._engine.cache_clear()
    assert "EXIT" in [line.text for line in ocr.read(with_sign("EXIT"))]


def test_it_can_be_turned_off(monkeypatch):
    monkeypatch.delenv("CBIR_OCR", raising=False)
    assert [analyser.name for analyser in ocr.analysers()] == ["text"]
    monkeypatch.setenv("CBIR_OCR", "off")
    assert ocr.analysers() == ()

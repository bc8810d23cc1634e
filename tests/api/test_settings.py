import runpy

import pytest


@pytest.fixture
def settings_with(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("cbir.settings")

    return read


pytestmark = pytest.mark.filterwarnings("ignore:'cbir.settings' found in sys.modules")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CBIR_THREADS", "0"),
        ("CBIR_SCAN_INTERVAL", "1h"),
        ("CBIR_LOG_LEVEL", "loud"),
        ("CBIR_URL", "photos.example.org"),
        ("CBIR_URL", "https://example.org/photos"),
        ("CBIR_DATABASE_URL", "mysql://ada:hunter2@host/photos"),
        ("CBIR_DATABASE_URL", "postgres://ada:hunter2#@host/photos"),
    ],
)
def test_a_bad_value_is_named_and_not_quoted(settings_with, name, value):
    with pytest.raises(SystemExit, match=f"{name} must be") as refusal:
        settings_with(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_the_public_address_is_taken_as_a_browser_writes_it(settings_with):
    read = settings_with(CBIR_URL="HTTPS://Photos.Example.org:443/")
    assert read["CSRF_TRUSTED_ORIGINS"] == ["https://photos.example.org"]
    assert "photos.example.org" in read["ALLOWED_HOSTS"]


def test_two_libraries_do_not_share_cookies_and_reading_settings_makes_neither(
    settings_with, tmp_path
):
    first, second = (settings_with(CBIR_DATA_DIR=str(tmp_path / name)) for name in "ab")
    assert first["SESSION_COOKIE_NAME"] != second["SESSION_COOKIE_NAME"]
    assert not list(tmp_path.iterdir())

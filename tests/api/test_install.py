from pathlib import PureWindowsPath
from types import SimpleNamespace

import click
import psutil
import pytest
from django.db import connection

from cbir import install


@pytest.fixture
def mount(db, monkeypatch, settings, tmp_path):
    """Puts the library in `nas/cbir`, and the given file systems in the table of mounts."""
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite minds where it is kept")
    settings.DATA_DIR = tmp_path / "nas/cbir"
    monkeypatch.setitem(connection.settings_dict, "NAME", str(settings.DATA_DIR / "cbir.sqlite3"))
    table = []
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)
    return lambda place, kind: table.append(
        SimpleNamespace(mountpoint=str(tmp_path / place), fstype=kind)
    )


@pytest.mark.parametrize("kind", ["nfs4", "cifs", "fuse.sshfs"])
def test_sqlite_on_a_share_is_refused_before_anything_is_written(mount, settings, kind):
    mount("", "ext4")
    mount("nas", "autofs")
    mount("nas", kind)
    with pytest.raises(click.ClickException, match=f"{kind}.*CBIR_DATA_DIR.*CBIR_DATABASE_URL"):
        install.prepare()
    assert not settings.DATA_DIR.exists()


def test_shares_around_and_within_a_local_data_folder_are_no_matter(mount, settings):
    mount("nas/cbir", "ext4")
    for place in "nas", "nas/cb", "nas/cbir/uploads":
        mount(place, "nfs")
    install.prepare()
    assert settings.DATA_DIR.is_dir()


def test_a_share_of_windows_is_known_by_its_path():
    assert install.network_file_system(PureWindowsPath(r"\\nas\home\cbir.sqlite3"))
    assert not install.network_file_system(PureWindowsPath(r"\\?\C:\cbir\cbir.sqlite3"))

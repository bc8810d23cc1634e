import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from cbir.accounts.models import Account, Token
from cbir.commands import backup as backup_command
from cbir.commands import check
from cbir.saved.models import SavedSearch
from cbir.search.likeness import uploads as examples
from cbir.words import store
from indexer import backup, catalogue, folders, tables, uploads
from indexer.errors import IndexerError
from indexer.models import Photo
from tests.indexer.pictures import jpeg, keywords, xmp
from tests.library import cbir


def everything():
    return {
        label: list(model._base_manager.order_by("pk").values())
        for label, model in tables.models().items()
    }


@pytest.fixture
def saved(library, tmp_path, settings):
    library.write(settings.DATA_DIR / "examples/u1.png", b"an example")
    library.write("a.jpg", jpeg(xmp=xmp(keywords("été"), 'xmp:CreateDate="1950-01-02"')))
    uploads.add("order-7", "b.jpg", jpeg(1))
    library.index()
    Token.issue(Account.objects.owner(), "script")
    SavedSearch.objects.create(account=Account.objects.owner(), name="Dogs", q="dog")
    store.set_taught("rex", taught=True)
    backup.write(file := tmp_path / "library.zip", {})
    return file


def test_everything_comes_back(library, saved, settings):
    before = everything()
    tables.empty_all()
    shutil.rmtree(settings.DATA_DIR)
    settings.DATA_DIR.mkdir()
    backup.restore(saved, replace=False)
    assert everything() == before
    assert catalogue.original(Photo.objects.get(external_id="order-7")).read_bytes() == jpeg(1)
    assert (settings.DATA_DIR / "examples/u1.png").read_bytes() == b"an example"
    library.write("new.jpg", jpeg(2))
    assert library.index() == {"glance": 1, "near": 1, "far": 1}
    assert saved.stat().st_mode & 0o077 == 0


def test_a_library_is_overwritten_only_on_request(library, saved):
    later = catalogue.original(uploads.add("later", "c.jpg", jpeg(2))[0])
    folders.forget(library.folder)
    with pytest.raises(IndexerError, match="--replace"):
        backup.restore(saved, replace=False)
    assert later.exists()
    backup.restore(saved, replace=True)
    assert (sorted(library.ids()), later.exists()) == (["a.jpg", "b.jpg"], False)


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-500], lambda data: data.replace(b"Dogs", b"Cats")]
)
def test_a_damaged_backup_changes_nothing(saved, spoil):
    before = everything()
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(IndexerError, match="damaged"):
        backup.restore(saved, replace=True)
    assert everything() == before


def test_a_backup_from_a_newer_version_is_refused(library, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "new.zip", "w") as archive:
        archive.writestr(backup.MANIFEST, json.dumps({"format": 1, "migrations": ["indexer.9999"]}))
    with pytest.raises(IndexerError, match="Upgrade"):
        backup.restore(file, replace=True)


def test_a_backup_of_either_database_is_searchable_in_a_new_folder(saved, tmp_path):
    assert "2 studied" in cbir(tmp_path / "new", "restore", saved).stdout
    assert cbir(tmp_path / "new", "search", "keyword:été").stdout.strip().endswith("a.jpg")
    assert cbir(tmp_path / "new", "search", "name:b.jpg").stdout.startswith(str(tmp_path / "new"))
    assert "--overwrite" in cbir(tmp_path / "new", "backup", saved, check=False).stderr


def test_a_wrong_data_folder_does_not_replace_a_backup(saved, tmp_path):
    before = saved.read_bytes()
    done = cbir(tmp_path / "wrong", "backup", saved, "--overwrite", check=False)
    assert f"{tmp_path / 'wrong'} has no photos" in done.stderr
    assert (done.returncode, saved.read_bytes()) == (1, before)


def test_the_backup_that_holds_a_lost_upload_is_kept(saved, tmp_path):
    before = saved.read_bytes()
    catalogue.original(Photo.objects.get(external_id="order-7")).unlink()
    with pytest.raises(IndexerError, match=r"'order-7' is missing.*not overwritten"):
        backup.write(saved, {})
    assert saved.read_bytes() == before
    [loss] = backup.write(tmp_path / "other.zip", {})
    assert "'order-7' is missing" in loss
    assert zipfile.is_zipfile(tmp_path / "other.zip")


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: os.truncate(file, 100)])
def test_the_backup_that_holds_a_lost_example_is_kept(saved, spoil):
    def back_up(file):
        return CliRunner().invoke(backup_command.command, [str(file), "--overwrite"])

    example = examples.keep(jpeg(3))
    SavedSearch.objects.create(
        account=Account.objects.owner(), name="Sofas", q=f"como:{example}", lang="es"
    )
    assert back_up(saved).stderr == ""
    before = saved.read_bytes()
    spoil(examples.locate(example))

    assert "not overwritten" in str(back_up(saved).exception)
    assert saved.read_bytes() == before
    for _ in range(2):  # the second replaces a backup that has nothing more
        other = back_up(saved.with_name("other.zip"))
        assert (other.exit_code, "'Sofas' is missing" in other.stderr) == (0, True)
    checked = CliRunner().invoke(check.command)
    assert (checked.exit_code, "'Sofas' is missing" in checked.stdout) == (1, True)

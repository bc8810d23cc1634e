import shutil

import hypothesis
import pytest

from tests.library import SAMPLES, cbir

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_data_dir(settings, tmp_path_factory):
    """The database is reset between tests, so the files that mirror it must be too."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A folder of real photos."""
    folder = tmp_path_factory.mktemp("samples")
    for name, source in SAMPLES.items():
        shutil.copyfile(source, folder / name)
    return folder


@pytest.fixture(scope="session")
def indexed_once(tmp_path_factory, samples):
    data_dir = tmp_path_factory.mktemp("indexed")
    cbir(data_dir, "index", samples)
    return data_dir


@pytest.fixture
def indexed(indexed_once, tmp_path):
    """A data folder, the test's own, of the samples indexed with the real models."""
    return shutil.copytree(indexed_once, tmp_path / "indexed")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that are worth running on each kind of database."""
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & {
            *item.fixturenames
        }:
            item.add_marker("database")

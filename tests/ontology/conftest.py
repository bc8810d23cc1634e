import pytest

from cbir.words.store import shipped


@pytest.fixture(scope="session")
def ontology():
    return shipped()

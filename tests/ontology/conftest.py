from datetime import date

import pytest

from cbir.words.store import shipped

TODAY = date(2024, 3, 13)  # a Wednesday


@pytest.fixture(scope="session")
def ontology():
    return shipped()


@pytest.fixture(scope="session")
def reading(ontology):
    """A query as understood, in the language's own words."""
    return lambda text, lang="en": ontology.write(ontology.read(text, lang, TODAY).tree)


@pytest.fixture(scope="session")
def notes(ontology):
    return lambda text, lang="en": " ".join(ontology.read(text, lang, TODAY).notes)

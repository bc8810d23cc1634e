import pytest
from PIL import Image

from indexer.vision.analysers import GLANCE, STUDY, analyse
from indexer.vision.evidence import merge
from tests.library import SAMPLES


@pytest.fixture(scope="session")
def photo():
    return lambda name: Image.open(SAMPLES[name]).convert("RGB")


@pytest.fixture(scope="session")
def study():
    """Everything that both passes find in an image."""
    return lambda image: merge(analyse((GLANCE, *STUDY), image).values())

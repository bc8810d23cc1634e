import pytest
from click.testing import CliRunner

from cbir.commands.words import command
from tests.api.clients import admin, viewer

__all__ = ["admin", "viewer"]


@pytest.fixture
def words(db):
    """Runs `cbir words`."""
    return lambda *args, **options: CliRunner().invoke(
        command, args, catch_exceptions=False, **options
    )

import pytest

from cbir.accounts.models import Account
from tests.api.clients import admin, search_only, stranger, viewer

__all__ = ["admin", "search_only", "stranger", "viewer"]


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def ada(db):
    """A viewer whose password is `analytical`."""
    account = Account(username="ada")
    account.set_password("analytical")
    account.save()
    return account

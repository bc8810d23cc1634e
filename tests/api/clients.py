"""API clients, one for each kind of caller."""

import pytest
from rest_framework.test import APIClient

from cbir.accounts.models import Account, Token


def client_of(account, **options):
    client = APIClient()
    client.default_format = "json"
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {Token.issue(account, 'test', **options)[1]}")
    return client


@pytest.fixture
def admin(db):
    return client_of(Account.objects.owner())


@pytest.fixture
def viewer(db):
    Account.objects.owner()
    return client_of(Account.objects.create(username="viewer", password="!"))


@pytest.fixture
def search_only(db):
    return client_of(Account.objects.owner(), search_only=True)


@pytest.fixture
def stranger(db):
    return APIClient()

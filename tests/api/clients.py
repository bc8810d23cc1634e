"""API clients, one for each kind of caller."""

import pytest
from rest_framework.test import APIClient

from cbir.accounts.models import Account, Token
from tests.api.endpoints import check_against_schema


class Client(APIClient):
    """Holds every answer of the API to the schema."""

    default_format = "json"

    def request(self, **request):
        response = super().request(**request)
        if request["PATH_INFO"].startswith("/api/"):
            check_against_schema(response)
        return response


def client_of(account, **options):
    client = Client()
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
    return Client()

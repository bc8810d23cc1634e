import pytest

from cbir.accounts.models import Account
from tests.api.clients import client_of

ACCOUNTS = "/api/v1/accounts/"


def test_a_new_account_is_a_viewer_and_can_be_sent_a_link(admin, client):
    added = admin.post(ACCOUNTS, {"username": "grandma"}).json()
    assert (added["role"], added["has_password"]) == ("viewer", False)

    link = admin.post(f"{ACCOUNTS}{added['id']}/link/").json()["url"]
    client.post("/sign-in/", {"key": link.partition("key=")[2]})
    assert client.get("/api/v1/me/").json()["username"] == "grandma"


def test_a_password_is_hashed_and_survives_other_changes(admin):
    added = admin.post(ACCOUNTS, {"username": "ada", "password": "analytical engine"})
    admin.patch(f"{ACCOUNTS}{added.json()['id']}/", {"role": "administrator"})

    assert "analytical" not in added.text + Account.objects.get(username="ada").password
    assert Account.objects.get(username="ada").check_password("analytical engine")


@pytest.mark.parametrize(
    "fields", [{"username": "admin"}, {"username": "<b>"}, {"role": "king"}, {"password": "short"}]
)
def test_a_bad_account_is_refused(admin, fields):
    assert list(admin.post(ACCOUNTS, {"username": "ada", **fields}).json()["fields"]) == [*fields]


def test_a_name_is_stored_as_signing_in_will_read_it(admin, client):
    details = {"username": "\N{LATIN SMALL LIGATURE FI}ona", "password": "analytical engine"}
    admin.post(ACCOUNTS, details)
    assert client.post("/sign-in/", details).status_code == 302
    assert admin.post(ACCOUNTS, details).status_code == 400


def test_the_last_administrator_stays(admin, ada):
    own = f"{ACCOUNTS}{Account.objects.owner().id}/"
    assert admin.patch(own, {"role": "viewer"}).status_code == admin.delete(own).status_code == 409

    assert admin.patch(f"{ACCOUNTS}{ada.id}/", {"role": "administrator"}).status_code == 200
    assert admin.delete(own).status_code == 204
    assert Account.objects.owner() == ada


def test_demoting_or_removing_an_account_takes_effect_on_its_tokens(admin, ada):
    url, hers = f"{ACCOUNTS}{ada.id}/", client_of(ada)
    for role, status in ("administrator", 200), ("viewer", 403):
        admin.patch(url, {"role": role})
        assert hers.get(ACCOUNTS).status_code == status
    admin.delete(url)
    assert hers.get("/api/v1/status/").status_code == 401

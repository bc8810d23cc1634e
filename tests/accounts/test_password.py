import pytest
from django.test import Client
from django.utils import timezone

from cbir.accounts import throttle
from cbir.accounts.models import Account, SignInAttempt, SignInLink


def sign_in(browser, password="analytical", username="ada", address="192.0.2.1", **fields):
    form = {"username": username, "password": password, **fields}
    return browser.post("/sign-in/", form, REMOTE_ADDR=address)


def is_signed_in(browser):
    return browser.get("/api/v1/me/").status_code == 200


def test_signing_in_and_out(client, ada):
    assert sign_in(client, next="/?q=dog")["Location"] == "/?q=dog"
    assert is_signed_in(client)
    client.post("/sign-out/")
    assert not is_signed_in(client)


def test_next_stays_on_this_site(client, ada):
    assert sign_in(client, next="https://elsewhere.invalid/")["Location"] == "/"


@pytest.mark.parametrize(
    ("username", "password"),
    [("ada", "wrong"), ("admin", ""), ("admin", "!"), ("a\0", "x"), ("a" * 5000, "x")],
    ids=range(5),
)
def test_wrong_details_get_the_form_again(client, ada, username, password):
    Account.objects.owner()
    assert sign_in(client, password, username).context["form"].non_field_errors()
    assert not is_signed_in(client)


def test_guessing_is_throttled_for_a_while(client, ada):
    assert [sign_in(client, "wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    assert sign_in(client).status_code == 429
    assert sign_in(Client(), address="192.0.2.2").status_code == 302

    SignInAttempt.objects.update(time=timezone.now() - throttle.WINDOW)
    assert sign_in(client).status_code == 302


def test_changing_the_name_or_the_address_is_throttled_too(client, ada):
    for number in range(throttle.PER_ADDRESS):
        sign_in(client, username=f"guess{number}")
    assert sign_in(client).status_code == 429

    for number in range(throttle.PER_ACCOUNT):
        sign_in(client, "wrong", address=f"198.51.100.{number}")
    assert sign_in(client, address="192.0.2.2").status_code == 429

    client.post("/sign-in/", {"key": SignInLink.issue(ada).partition("=")[2]})
    assert is_signed_in(client)


def change(browser, current, new="difference engine"):
    return browser.post("/api/v1/me/password/", {"current_password": current, "password": new})


def test_a_new_password_signs_only_the_other_browsers_out(client, ada):
    sign_in(client)
    sign_in(other := Client())

    assert change(client, "analytical").status_code == 204
    assert is_signed_in(client)
    assert not is_signed_in(other)
    assert sign_in(other, "difference engine").status_code == 302


def test_a_change_needs_the_old_password_and_a_good_new_one(client, ada):
    sign_in(client)
    assert list(change(client, "analytical", "password").json()["fields"]) == ["password"]
    assert [change(client, "wrong").status_code for _ in range(6)] == [400] * 5 + [429]


def test_a_first_password_needs_no_old_one(admin, client):
    assert change(admin, "").status_code == 204
    assert sign_in(client, "difference engine", "admin").status_code == 302

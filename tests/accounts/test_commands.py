from click.testing import CliRunner

from cbir.accounts.models import Account, SignInLink, Token
from cbir.commands import account, token


def run(module, *args, typed=None):
    return CliRunner().invoke(module.command, args, input=typed, catch_exceptions=False)


def test_each_token_is_new_and_alone_on_standard_output(stranger):
    first, second = (run(token).stdout for _ in range(2))
    assert first != second
    stranger.credentials(HTTP_AUTHORIZATION=f"Bearer {first[:-1]}")
    assert stranger.get("/api/v1/me/").json()["role"] == "administrator"


def test_tokens_are_listed_and_revoked(db):
    run(token, "--name", "shop", "--search-only")
    id, _, *rest = run(token, "--list").stdout.split("\t")
    assert rest == ["admin", "search only", "'shop'\n"]

    assert run(token, "--revoke", id).exit_code == 0
    assert not Token.objects.exists()
    assert "no token" in run(token, "--revoke", id).stderr


def test_an_account_from_start_to_end(db, settings):
    settings.PUBLIC_URL = "https://photos.invalid"
    address, _, key = run(account, "add", "ada").stdout.strip().partition("?key=")
    assert address == "https://photos.invalid/sign-in/"
    assert SignInLink.redeem(key).username == "ada"

    run(account, "password", "ada", typed="analytical engine\n" * 2)
    run(account, "role", "ada", "administrator")
    assert Account.objects.get(username="ada").check_password("analytical engine")

    run(account, "remove", "admin", "--yes")
    assert run(account, "list").stdout == "ada\tadministrator\tpassword\n"


def test_mistakes_get_one_line(db):
    for args, message in [
        (("link", "nobody"), "cbir account list"),
        (("add", "admin"), "already exists"),
        (("add", "a b"), "valid username"),
        (("role", "admin", "viewer"), "last administrator"),
        (("remove", "admin", "--yes"), "last administrator"),
    ]:
        done = run(account, *args)
        assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
        assert message in done.stderr
    assert "too short" in run(account, "password", typed="a\na\n").stderr

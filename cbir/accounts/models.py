"""Accounts, and the secrets that stand for them. Only digests of those secrets are stored."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import ClassVar, NamedTuple

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import connection, models, transaction
from django.utils import timezone

from indexer import sql

LINK_LIFETIME = timedelta(minutes=30)


def digest_of(secret: str) -> str:
    # These secrets are 256 random bits, so a slow hash would add nothing but delay.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    VIEWER = "viewer"


class Accounts(BaseUserManager["Account"]):
    def owner(self) -> Account:
        """The oldest administrator, whom the command line acts as. Made on first use."""
        if oldest := self.filter(role=Role.ADMINISTRATOR).order_by("id").first():
            return oldest
        made = {"role": Role.ADMINISTRATOR, "password": make_password(None)}
        return self.get_or_create(username="admin", defaults=made)[0]


class Account(AbstractBaseUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    role = models.CharField(max_length=20, choices=Role, default=Role.VIEWER)

    objects: ClassVar[Accounts] = Accounts()
    USERNAME_FIELD = "username"

    @property
    def is_administrator(self) -> bool:
        return self.role == Role.ADMINISTRATOR


class LastAdministrator(Exception):
    pass


@contextmanager
def keeping_an_administrator() -> Iterator[None]:
    """Undoes a change that would leave nobody in charge."""
    administrators = Account.objects.filter(role=Role.ADMINISTRATOR)
    with transaction.atomic():
        before = list(administrators.select_for_update())  # or two could demote each other
        yield
        if before and not administrators.exists():
            raise LastAdministrator("This is the last administrator. Make another one first.")


class Grant(NamedTuple):
    """What a token stands for."""

    account: Account
    search_only: bool


class Token(models.Model):
    """Lets a program use the API as `account`, or only to search."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    search_only = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    @classmethod
    def issue(cls, account: Account, name: str, *, search_only: bool = False) -> tuple[Token, str]:
        """A new token, and its secret, which cannot be read again."""
        secret = f"cbir_{secrets.token_urlsafe(32)}"
        token = cls.objects.create(
            account=account, name=name, digest=digest_of(secret), search_only=search_only
        )
        return token, secret

    @staticmethod
    def grant_of(secret: str) -> Grant | None:
        found = sql.rows(
            "SELECT a.id, a.username, a.role, t.search_only FROM accounts_token t"
            " JOIN accounts_account a ON a.id = t.account_id WHERE t.digest = %s",
            digest_of(secret),
        )
        if not found:
            return None
        *values, search_only = found[0]
        account = Account.from_db(connection.alias, ["id", "username", "role"], values)
        return Grant(account, bool(search_only))


class SignInLink(models.Model):
    """Signs one browser in, once, without a password."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    @classmethod
    def issue(cls, account: Account) -> str:
        """The path of a new link."""
        key, now = secrets.token_urlsafe(32), timezone.now()
        cls.objects.filter(expires__lte=now).delete()
        cls.objects.create(account=account, digest=digest_of(key), expires=now + LINK_LIFETIME)
        return f"/sign-in/?key={key}"

    @classmethod
    def live(cls, key: str) -> models.QuerySet[SignInLink]:
        return cls.objects.filter(digest=digest_of(key), expires__gt=timezone.now())

    @classmethod
    def redeem(cls, key: str) -> Account | None:
        link = cls.live(key).select_related("account").first()
        # Of two requests that race, only one deletes the row.
        return link.account if link and link.delete()[0] else None


class SignInAttempt(models.Model):
    """A password that was tried and did not work. In the database, so that processes agree."""

    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    time = models.DateTimeField(auto_now_add=True, db_index=True)

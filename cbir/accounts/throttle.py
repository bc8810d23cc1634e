"""Limits on guessing passwords. Sign-in links are not held back, so nobody can be locked out."""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from cbir.accounts.models import SignInAttempt

WINDOW = timedelta(minutes=15)
PER_ACCOUNT_AND_ADDRESS = 5
PER_ADDRESS = 20
PER_ACCOUNT = 50
MESSAGE = "Too many wrong passwords. Wait 15 minutes, or use a link from `cbir account link`."


def admit(request: HttpRequest, username: str) -> bool:
    """Whether a password may be tried. It counts as wrong until `forgive` says otherwise."""
    attempts, address = SignInAttempt.objects, _address(request)
    attempts.filter(time__lt=timezone.now() - WINDOW).delete()
    # Recorded before counting, so that guesses sent all at once see each other.
    attempt = attempts.create(username=username, address=address)
    admitted = (
        attempts.filter(username=username, address=address).count() <= PER_ACCOUNT_AND_ADDRESS
        and attempts.filter(address=address).count() <= PER_ADDRESS
        and attempts.filter(username=username).count() <= PER_ACCOUNT
    )
    if not admitted:
        attempt.delete()
    return admitted


def forgive(request: HttpRequest, username: str) -> None:
    SignInAttempt.objects.filter(username=username, address=_address(request)).delete()


def _address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))[:64]

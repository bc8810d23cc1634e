"""Create the data folder and bring its database up to date."""

from django.conf import settings
from django.core.management import call_command


def prepare() -> None:
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    call_command("migrate", verbosity=0)

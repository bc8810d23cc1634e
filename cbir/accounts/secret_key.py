"""The key that signs sessions and links."""

import os
import secrets
from pathlib import Path


def read_or_create(path: Path) -> str:
    """The key kept at `path`. The first caller makes it, readable by its owner alone."""
    from filelock import FileLock  # slow to import, and most commands sign nothing

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        FileLock(path.with_suffix(".lock")),
        os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+") as file,
    ):
        if not (key := file.read().strip()):
            file.write(key := secrets.token_urlsafe(48))
    return key

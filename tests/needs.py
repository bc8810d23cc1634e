"""Programs that some tests need. A user may lack them; CI may not."""

import glob
import os
import shutil

import pytest


def program(name):
    # Debian keeps PostgreSQL's servers off the path.
    folders = [*sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True), os.environ["PATH"]]  # noqa: PTH207
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed, and CI skips nothing")
    pytest.skip(f"needs {name}, which is not installed")

"""The real settings, pointed away from the user's own library."""

import atexit
import os
import shutil
import tempfile

os.environ["CBIR_DATA_DIR"] = tempfile.mkdtemp(prefix="cbir-test-")
atexit.register(shutil.rmtree, os.environ["CBIR_DATA_DIR"], ignore_errors=True)
os.environ["CBIR_DATABASE_URL"] = os.environ.get("CBIR_TEST_DATABASE_URL", "")
os.environ["CBIR_BROKER_URL"] = ""

from cbir.settings import *  # noqa: E402, F403
from cbir.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["CBIR_DATABASE_URL"]:
    # A file, not memory, so that threads share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}

"""Django settings, read from `CBIR_*` environment variables."""

import os
from pathlib import Path

import dj_database_url
import platformdirs

DATA_DIR = Path(os.environ.get("CBIR_DATA_DIR") or platformdirs.user_data_dir("cbir")).resolve()
BROKER_URL = os.environ.get("CBIR_BROKER_URL", "")

INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "indexer"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if url := os.environ.get("CBIR_DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(url)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "cbir.sqlite3",
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
            },
        }
    }

"""Django settings, read from the `CBIR_*` environment variables that docs/settings.md lists."""

import os
import zlib
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.utils.functional import SimpleLazyObject

from cbir import environment
from cbir.accounts import secret_key

# The library

DATA_DIR = (
    Path(os.environ.get("CBIR_DATA_DIR") or platformdirs.user_data_dir("cbir"))
    .expanduser()
    .resolve()
)
BROKER_URL = os.environ.get("CBIR_BROKER_URL", "")
SCAN_INTERVAL = environment.whole_number("CBIR_SCAN_INTERVAL", 10)
THREADS = environment.whole_number("CBIR_THREADS", environment.usable_cores())

if url := environment.url("CBIR_DATABASE_URL", "postgres", "postgresql"):
    DATABASES = {"default": dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(DATA_DIR / "cbir.sqlite3"),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "init_command": (
                    "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                    "PRAGMA journal_size_limit=67108864"
                ),
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular_sidecar",
    "indexer",
    "cbir.accounts",
    "cbir.api",
    "cbir.judgements",
    "cbir.saved",
    "cbir.words",
    "frontend",
]

# Serving

ROOT_URLCONF = "cbir.urls"
WSGI_APPLICATION = "cbir.wsgi.application"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "cbir.api.middleware.protective_headers",
    "cbir.api.middleware.refuse_nul",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ]
        },
    }
]
# The prefix changes with any file, so browsers keep them all, and modules still import by name.
_static = sorted(Path(__file__).parents[1].glob("frontend/static/**/*.*"))
STATIC_URL = f"/static/{zlib.crc32(b''.join(map(Path.read_bytes, _static))):08x}/"
WHITENOISE_IMMUTABLE_FILE_TEST = "/frontend/"
WHITENOISE_USE_FINDERS = True  # straight from the packages, with no collectstatic step
WHITENOISE_ALLOW_ALL_ORIGINS = False

MAX_REQUEST_BYTES = 256 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 20

_log_level = environment.choice("CBIR_LOG_LEVEL", "warning", "debug", "info", "error")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": _log_level.upper()},
    "loggers": {
        # Refused requests get their own answer, and thumbnails waiting their turn are no news.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}

# Security

SECRET_KEY = os.environ.get("CBIR_SECRET_KEY") or SimpleLazyObject(
    lambda: secret_key.read_or_create(DATA_DIR / "secret-key")
)

PUBLIC_URL = environment.origin("CBIR_URL")
TRUSTED_PROXY = os.environ.get("CBIR_TRUSTED_PROXY", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("CBIR_ALLOWED_HOSTS", "").replace(",", " ").split()
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS = PUBLIC_URL.startswith("https://")
if BEHIND_TLS:
    MIDDLEWARE.insert(0, "cbir.api.middleware.public_host")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two would bind the owner's other sites, for years. That is not for a photo search to do.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Cookies ignore ports, so other applications and other libraries on this host need other names.
_library = f"{zlib.crc32(os.fsencode(PUBLIC_URL or DATA_DIR)):08x}"
SESSION_COOKIE_NAME = f"cbir-{_library}-session"
SESSION_COOKIE_AGE = 90 * 24 * 3600
CSRF_COOKIE_NAME = f"cbir-{_library}-csrf"
CSRF_COOKIE_HTTPONLY = True

AUTH_USER_MODEL = "accounts.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "cbir.api.access.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["cbir.api.access.Administrators"],
    "DEFAULT_RENDERER_CLASSES": ["cbir.api.json.Renderer"],
    "DEFAULT_PARSER_CLASSES": [
        "cbir.api.json.Parser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "cbir.api.json.Negotiation",
    "DEFAULT_METADATA_CLASS": "cbir.api.json.NoMetadata",
    "DEFAULT_PAGINATION_CLASS": "cbir.api.paging.ById",
    "DEFAULT_SCHEMA_CLASS": "cbir.api.schema.Schema",
    "EXCEPTION_HANDLER": "cbir.api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "cbir",
    "DESCRIPTION": "Search inside untagged photos: by what they show, how many, and where.",
    "VERSION": "1",
    "TAGS": [{"name": "search"}, {"name": "photos"}, {"name": "uploads"}],  # listed first
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
}

"""The application, for any WSGI server."""

import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cbir.settings")
application = get_wsgi_application()
import_module("cbir.urls")  # now, and not in every thread that gets one of the first requests

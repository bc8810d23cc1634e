#!/usr/bin/env python
"""Django's administrative commands. Everyday ones are under `cbir --help`."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cbir.settings")
    execute_from_command_line()

"""Measurements that anyone can repeat. Each is run as `python -m benchmarks.NAME --help` says."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cbir.settings")
django.setup()

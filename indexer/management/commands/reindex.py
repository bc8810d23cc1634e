"""`manage.py reindex`. `cbir reindex` does the same, and can also wait for the work."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from indexer import jobs, selection
from indexer.errors import IndexerError


class Command(BaseCommand):
    help = "Queue photos to be analysed again by a running server, or by `cbir index`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", help="Only this folder, subfolder or file.")
        parser.add_argument("--photo", type=int, metavar="ID", help="Only this photo.")
        parser.add_argument("--analyser", metavar="NAME", help="Run only this analyser.")
        parser.add_argument("--failed", action="store_true", help="Only files that failed.")

    def handle(self, **options: Any) -> str:
        try:
            photos = selection.photos(options["path"], options["photo"], failed=options["failed"])
            count = jobs.redo(photos, options["analyser"])
        except IndexerError as error:
            raise CommandError(error) from error
        return f"Photos queued: {count:,}."

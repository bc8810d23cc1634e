"""Index for a library whose database and broker are shared."""

from __future__ import annotations

import os

import click
from django.conf import settings

from indexer.errors import IndexerError


@click.command(help=__doc__)
def command() -> None:
    if not settings.BROKER_URL:
        raise IndexerError(
            "A worker needs CBIR_BROKER_URL, such as redis://localhost:6379. "
            "On one machine, `cbir serve` and `cbir index` do the indexing themselves."
        )
    from cbir.celery import app

    app.worker_main(["worker", f"--hostname=cbir-{os.getpid()}@%h", "--without-heartbeat"])

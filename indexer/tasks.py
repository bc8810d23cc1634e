"""Celery, for indexing on many machines.

The database holds the queue. A message only tells some worker to claim a batch, so one that is
lost or delivered twice does no harm, and the broker needs no persistence.
"""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from functools import cache

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections
from kombu.exceptions import ChannelError, OperationalError
from redis import RedisError

from indexer import leases
from indexer.errors import BrokerUnreachable, IndexerError
from indexer.models import Stage
from indexer.worker import Worker

QUEUE = "cbir"
RETRY_SECONDS = 10
log = logging.getLogger(__name__)

app = Celery("cbir", broker=settings.BROKER_URL or None)
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_connect_timeout": 5},
    worker_pool="solo",  # the work is done in a child process already
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
)


@cache
def _worker() -> Worker:
    return Worker(remote=True)


@signals.worker_shutdown.connect  # type: ignore[untyped-decorator]
def _close(**_: object) -> None:
    _worker().close()


@app.task(name="cbir.index_batch")  # type: ignore[untyped-decorator]
def index_batch(through: int) -> None:
    close_old_connections()
    try:
        worked = _worker().step(Stage(through))
    except IndexerError as error:
        log.error("%s", error)
        time.sleep(RETRY_SECONDS)
        return
    if worked:
        with suppress(OperationalError, RedisError):  # `wake_workers` starts it going again
            index_batch.delay(through)


def wake_workers(through: Stage = Stage.STUDY) -> None:
    """While there is work, keep a message waiting for any worker that is idle."""
    if not leases.claimable(through).exists():
        return
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            try:
                waiting = broker.default_channel.queue_declare(QUEUE, passive=True).message_count
            except ChannelError:  # Redis keeps no empty queue
                waiting = 0
            if not waiting:
                index_batch.apply_async([int(through)], connection=broker)
    except (OperationalError, RedisError) as error:
        raise BrokerUnreachable(
            "The broker cannot be reached. Start Redis, or correct CBIR_BROKER_URL."
        ) from error

"""The batch function, which every kind of worker calls: read, analyse, record."""

from __future__ import annotations

import shutil
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress

from django.conf import settings
from PIL import Image

from indexer import reading, recording
from indexer.decoding.metadata import clean
from indexer.errors import IndexerError, PhotoOffline, UnreadablePhoto
from indexer.jobs import stage_of
from indexer.models import Stage
from indexer.reading import Reader, Work
from indexer.vision import analysers

READ_AHEAD = 2  # threads that wait on the disk or the network while the others use the cores


def prepare(stage: Stage) -> None:
    for analyser in _of_stage(stage):
        analyser.prepare()


def rehearse(stage: Stage) -> None:
    """Analyse a blank picture. If that fails too, then no photo is to blame."""
    try:
        analysers.analyse(_of_stage(stage), Image.new("RGB", (64, 64)))
    except IndexerError:
        raise
    except Exception as error:
        raise IndexerError(
            f"The models do not run on this machine ({clean(repr(error))}). "
            "Check that it has enough memory, then start again."
        ) from error


def probe(lease_id: int) -> None:
    """Ask what no cache can answer, and so block if the share that holds the files has stalled."""
    for work in reading.leased(lease_id):
        with suppress(OSError):
            shutil.disk_usage(work.file.location)


def run(lease_id: int, threads: int, beat: Callable[[], None], *, remote: bool) -> None:
    """Do the leased jobs. A thread takes a photo from file to findings, and waits for no other."""
    started = time.monotonic()
    batch = reading.leased(lease_id)
    with (
        closing(Reader(threads, keep_thumbnails=not remote)) as reader,
        ThreadPoolExecutor(threads + READ_AHEAD) as pool,
    ):
        for job in as_completed([pool.submit(_do, work, reader) for work in batch]):
            job.result()
            beat()
    whole_machine = (time.monotonic() - started) * threads / settings.THREADS
    recording.record(lease_id, batch, whole_machine)
    if remote and batch and all(isinstance(work.error, PhotoOffline) for work in batch):
        # Or a worker that lacks a mount would race through the queue, taking it all offline.
        raise IndexerError(
            f"A worker cannot reach photos that the server has seen. {clean(str(batch[0].error))} "
            "Mount them at the same path on every machine."
        )


def _do(work: Work, reader: Reader) -> None:
    with reader.read(work) as image:
        if image is not None:
            _analyse(work, image)


def _analyse(work: Work, image: Image.Image) -> None:
    try:
        work.found = analysers.analyse(_named(work.wanted), image)
    except IndexerError:
        raise
    except Exception as error:
        rehearse(work.stage)
        work.error = UnreadablePhoto(
            f"It could not be analysed ({clean(repr(error))}). Retry it after upgrading cbir."
        )


def _named(names: Collection[str]) -> list[analysers.Analyser]:
    return [each for each in (analysers.GLANCE, *analysers.STUDY) if each.name in names]


def _of_stage(stage: Stage) -> list[analysers.Analyser]:
    return [each for each in (analysers.GLANCE, *analysers.STUDY) if stage_of(each.name) == stage]

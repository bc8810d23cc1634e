"""The batch function, which every kind of worker calls: read, analyse, record."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor
from functools import partial

from django.conf import settings
from PIL import Image

from indexer import reading, recording
from indexer.decoding.metadata import clean
from indexer.errors import IndexerError, UnreadablePhoto
from indexer.jobs import stage_of
from indexer.models import Stage
from indexer.reading import Work
from indexer.vision import analysers, networks
from indexer.vision.evidence import Findings

IMAGES_A_THREAD = 4  # given to the analysers at once

Found = dict[str, dict[str, Findings]]  # by content digest and analyser


def prepare(stage: Stage) -> None:
    networks.ensure_ready(_of_stage(stage))


def rehearse(stage: Stage) -> None:
    """Analyse a blank picture. If that fails too, then no photo is to blame."""
    blank = [Image.new("RGB", (64, 64))]
    try:
        [glanced] = analysers.analyse(_of_stage(Stage.GLANCE), blank, None)
        if stage == Stage.STUDY:
            analysers.analyse(_of_stage(stage), blank, [glanced["glance"]])
    except IndexerError:
        raise
    except Exception as error:
        raise IndexerError(
            f"The models do not run on this machine ({clean(repr(error))}). "
            "Check that it has enough memory, then start again."
        ) from error


def run(lease_id: int, readers: Executor, beat: Callable[[], None], *, thumbnails: bool) -> None:
    """Do the leased jobs. Files are read on other threads, while this one runs the networks."""
    started = time.monotonic()
    batch = reading.leased(lease_id)
    found: Found = {}
    waiting: dict[tuple[str, ...], dict[str, Work]] = defaultdict(dict)
    for work in readers.map(partial(reading.read, keep_thumbnail=thumbnails), batch):
        beat()
        if work.wanted and work.content not in found:
            waiting[work.wanted][work.content] = work
            if len(waiting[work.wanted]) == IMAGES_A_THREAD * settings.THREADS:
                found |= _analysed(list(waiting.pop(work.wanted).values()))
    for group in waiting.values():
        beat()
        found |= _analysed(list(group.values()))
    beat()
    recording.record(lease_id, batch, found, time.monotonic() - started)


def _analysed(group: Sequence[Work]) -> Found:
    first = group[0]
    images = [work.image for work in group if work.image]
    earlier = [work.glance for work in group if work.glance] or None
    try:
        results = analysers.analyse(_named(first.wanted), images, earlier)
    except IndexerError:
        raise
    except Exception as error:
        rehearse(first.stage)
        if len(group) > 1:
            return {key: value for work in group for key, value in _analysed([work]).items()}
        first.error = UnreadablePhoto(
            f"It could not be analysed ({clean(repr(error))}). Retry it after upgrading cbir."
        )
        return {}
    return {work.content: result for work, result in zip(group, results, strict=True)}


def _named(names: Collection[str]) -> list[analysers.Analyser]:
    return [each for each in (analysers.GLANCE, *analysers.STUDY) if each.name in names]


def _of_stage(stage: Stage) -> list[analysers.Analyser]:
    return [each for each in (analysers.GLANCE, *analysers.STUDY) if stage_of(each.name) == stage]

"""Turn the catalogue's records, one photo at a time, into the columns of a segment."""

from __future__ import annotations

import json
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from cbir.search.index.columns import Columns, Rows, fold, to_fixed
from cbir.search.index.picking import leaders
from cbir.search.index.segment import TABLES
from cbir.search.index.twins import twins
from cbir.search.index.vectors import region_columns, vector_columns
from indexer.catalogue import Record
from indexer.vision.evidence import EXCLUSIVE, REGION, kind_of

UNDATED = np.iinfo(np.int64).min  # NumPy's "not a time"
UNRATED = 0
COMMON = 1 / 16  # entries of a label for each photo


def build(records: Iterable[Record]) -> Columns:
    builder = _Builder()
    for record in records:
        builder.add(record)
    return builder.columns()


class _Builder:
    """Gathers into flat buffers, so that a large segment is not held as Python objects."""

    def __init__(self) -> None:
        self.label_ids: dict[str, int] = defaultdict(count().__next__)
        self.photos: list[tuple[int, ...]] = []
        self.score_labels, self.scores = array("i"), array("f")
        self.region_labels, self.regions, self.twins = array("i"), bytearray(), bytearray()
        self.texts: dict[str, list[bytes]] = defaultdict(list)
        self.vector_rows: dict[str, list[int]] = defaultdict(list)
        self.vectors: dict[str, bytearray] = defaultdict(bytearray)

    def add(self, record: Record) -> None:
        found = record.findings
        for space, vector in found.vectors.items():
            self.vector_rows[space].append(len(self.photos))
            self.vectors[space] += vector.tobytes()
        taken = int(record.taken.timestamp()) if record.taken else UNDATED
        month = 12 * record.taken.year + record.taken.month - 1 if record.taken else 0
        facts = record.id, record.studied, record.width, record.height, taken, month
        self.photos.append((*facts, record.rating or UNRATED, len(found.scores), len(found.labels)))
        self.score_labels.extend(map(self.label_ids.__getitem__, found.scores))
        self.scores.extend(found.scores.values())
        self.region_labels.extend(map(self.label_ids.__getitem__, found.labels))
        self.regions += found.regions.tobytes()
        self.twins += twins(found).tobytes()
        for field, lines in {
            "name": record.names,
            "folder": record.folders,
            "camera": [record.camera],
            "keyword": record.keywords,
            "text": [" ".join(found.text.split())],
        }.items():
            self.texts[field].append(fold("\n".join(lines)) + b"\n")

    def columns(self) -> Columns:
        ids, studied, width, height, taken, month, rating, scores, regions = (
            np.array(self.photos, np.int64).reshape(-1, 9).T
        )
        labels = sorted(self.label_ids)
        columns: Columns = {
            "labels": np.frombuffer(json.dumps(labels).encode(), np.uint8),
            "photo.id": ids,
            "photo.studied": studied.astype(bool),
            "photo.shape": (width / np.maximum(height, 1)).astype(np.float32),
            "photo.taken": taken,
            "photo.month": month.astype(np.int32),  # since the year 0, which stands for undated
            "photo.rating": rating.astype(np.int8),
        }
        ranks = np.argsort([self.label_ids[label] for label in labels])
        columns |= self._evidence(ranks, scores, regions)
        columns |= _by_row(columns, labels, len(ids))
        columns |= region_columns(columns)
        for field, texts in self.texts.items():
            columns[f"text.{field}"] = np.frombuffer(b"".join(texts), np.uint8)
            columns[f"text.{field}.ends"] = np.cumsum([len(text) for text in texts], dtype=np.int64)
        for space, rows in self.vector_rows.items():
            vectors = np.frombuffer(self.vectors[space], np.float16).reshape(len(rows), -1)
            columns |= vector_columns(space, np.array(rows, np.uint16), vectors)
        return columns

    def _evidence(self, ranks: Rows, scores_each: Rows, regions_each: Rows) -> Columns:
        score_order, score_keys = _by_label(ranks[self.score_labels], scores_each)
        region_order, region_keys = _by_label(ranks[self.region_labels], regions_each)
        scores = to_fixed(np.array(self.scores)[score_order])
        regions = np.frombuffer(self.regions, REGION)
        columns: Columns = {"score.value": scores}
        columns["region.twin"] = np.frombuffer(self.twins, np.uint8).take(region_order)
        for table, keys in ("score", score_keys), ("region", region_keys):
            columns[f"{table}.row"] = keys.astype(np.uint16)
            columns[f"{table}.starts"] = np.searchsorted(keys >> 16, np.arange(len(ranks) + 1))
        for name in REGION.names or ():
            values = regions[name].take(region_order, axis=0)
            columns[f"region.{name}"] = to_fixed(values) if values.dtype.kind == "f" else values
        # A query reads one trait or coordinate of many regions, so each gets a column of its own.
        for name in "traits", "centre":
            for i, values in enumerate(columns.pop(f"region.{name}").T):
                columns[f"region.{name}.{i}"] = values
        _agree(columns["region.probability"], region_keys, scores, score_keys)
        return columns


def _by_row(columns: Columns, labels: list[str], photos: int) -> Columns:
    """Common labels again, with an item for every photo, so that finding one takes no search."""
    scored, located = (
        np.flatnonzero(np.diff(columns[f"{table}.starts"]) > COMMON * photos) for table in TABLES
    )
    scored = scored[[kind_of(labels[label]) not in EXCLUSIVE for label in scored]]
    scores = np.zeros((len(scored), photos), np.uint16)
    for own, label in zip(scores, scored, strict=True):
        entries = slice(*columns["score.starts"][label : label + 2])
        own[columns["score.row"][entries]] = columns["score.value"][entries]
    firsts = np.zeros((len(located), photos + 1), np.int32)
    for first, label in zip(firsts, located, strict=True):
        start, stop = columns["region.starts"][label : label + 2]
        first[:] = start + columns["region.row"][start:stop].searchsorted(np.arange(photos + 1))
    return {
        "score.common": scored,
        "score.by_row": scores,
        "region.common": located,
        "region.by_row": firsts,
    }


def _by_label(labels: Rows, each_photo: Rows) -> tuple[Rows, Rows]:
    """The order that groups entries by label and then by photo, and their keys in that order."""
    order = np.argsort(labels.astype(np.uint16), kind="stable")
    keys = labels << 16 | np.repeat(np.arange(len(each_photo)), each_photo)
    return order, keys[order]


def _agree(
    probabilities: NDArray[np.uint16],
    region_keys: Rows,
    scores: NDArray[np.uint16],
    score_keys: Rows,
) -> None:
    """Give a label's best region the photo's score for that label, and no other region more.

    The score has had the benefit of context, and `red bus` must never outrank `bus`.
    """
    if not len(scores):
        return
    best = np.zeros(len(probabilities), bool)
    best[leaders(probabilities.astype(np.float32), region_keys)] = True
    at = np.searchsorted(score_keys, region_keys).clip(max=len(scores) - 1)
    revised = (score_keys[at] == region_keys) & (best | (probabilities > scores[at]))
    probabilities[revised] = scores[at[revised]]

"""A library in one ZIP file: the database and the uploaded pictures. The rest is derived."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from indexer import audit, tables, uploads
from indexer.errors import IndexerError
from indexer.models import File, Job, Lease, Library, Photo
from indexer.storage import storage_errors

FORMAT, MANIFEST = 1, "cbir-backup.json"
EXAMPLES = "examples"  # the folder of pictures that saved searches may name


def write(target: Path, lost_examples: Mapping[Path, str]) -> list[str]:
    """Safe while the library is in use. The file appears whole or not at all.

    Says which pictures it lacks. An earlier backup may be all that is left of those, or of a
    library that now seems empty, and so is not overwritten.
    """
    if not (Photo.objects.exists() if target.exists() else _in_use()):
        raise IndexerError(
            f"The library in {settings.DATA_DIR} has no photos, so nothing was saved. "
            "Check CBIR_DATA_DIR and CBIR_DATABASE_URL."
        )
    losses = list(audit.losses())
    if target.exists() and (at_stake := losses or _held(target, lost_examples)):
        raise IndexerError(
            f"{at_stake[0]} {target} may hold the only copy, so it was not overwritten. "
            "Choose another name; `cbir check` lists all that is lost."
        )
    try:
        handle, name = tempfile.mkstemp(prefix=".cbir-backup-", dir=target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                _pack(file, left_out=lost_examples)
                file.flush()
                os.fsync(file.fileno())
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise IndexerError(
            f"{target} cannot be written: {error.strerror}. Choose a folder with room."
        ) from error
    return [*losses, *lost_examples.values()]


def restore(source: Path, *, replace: bool) -> None:
    """All or nothing."""
    if not replace and _in_use():
        raise IndexerError(
            f"There is a library in {settings.DATA_DIR} already. Add --replace to overwrite it, "
            "or set CBIR_DATA_DIR to a new folder."
        )
    former = set(_uploads())
    with storage_errors():
        try:
            with zipfile.ZipFile(source) as archive:
                _unpack(archive)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
            raise IndexerError(
                f"{source} is damaged, or was not made by `cbir backup`. Nothing was changed."
            ) from error
    for upload in former.difference(_uploads()):
        shutil.rmtree(upload.parent, ignore_errors=True)
    uploads.relocate()


def _held(earlier: Path, lost: Mapping[Path, str]) -> list[str]:
    """Only these count, or one account's broken search would stop every nightly backup."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(earlier) as archive:
        names = set(archive.namelist())
        return [loss for path, loss in lost.items() if f"{EXAMPLES}/{path.name}" in names]
    return []


def _pack(file: IO[bytes], left_out: Collection[Path]) -> None:
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive, tables.snapshot():
        models = tables.models()
        manifest = {
            "format": FORMAT,
            "migrations": _migrations(),
            "columns": {label: list(tables.columns(model)) for label, model in models.items()},
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        examples = {*(settings.DATA_DIR / EXAMPLES).glob("*.png")}.difference(left_out)
        for path in (*_uploads(), *sorted(examples)):
            with suppress(FileNotFoundError):  # removed since the snapshot began
                archive.write(path, path.relative_to(settings.DATA_DIR))
        for label, model in models.items():
            with archive.open(f"tables/{label}.msgpack", "w", force_zip64=True) as stream:
                tables.dump(model, stream)


def _unpack(archive: zipfile.ZipFile) -> None:
    manifest, models = json.loads(archive.read(MANIFEST)), tables.models()
    if not _understood(manifest):
        raise IndexerError("That backup is from a newer version of cbir. Upgrade, then restore.")
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(damaged)
    pictures = [name for name in archive.namelist() if name.startswith(("uploads/", EXAMPLES))]
    archive.extractall(settings.DATA_DIR, pictures)
    with transaction.atomic():
        tables.empty_all()
        for label, names in manifest["columns"].items():
            with archive.open(f"tables/{label}.msgpack") as stream:
                tables.load(models[label], names, stream)
        Job.objects.exclude(lease=None).update(lease=None)
        Lease.objects.all().delete()
        Library.objects.update(problem="", next_scan=None)


def _understood(manifest: dict[str, Any]) -> bool:
    return bool(manifest["format"] <= FORMAT) and set(manifest["migrations"]) <= set(_migrations())


def _migrations() -> list[str]:
    applied = MigrationRecorder(connection).applied_migrations()
    return sorted(f"{app}.{name}" for app, name in applied if app not in tables.REGENERATED_APPS)


def _uploads() -> list[Path]:
    return [file.location for file in File.objects.filter(folder__path="").select_related("folder")]


def _in_use() -> bool:
    models = tables.models().values()
    return any(model._base_manager.exists() for model in models if model is not Library)

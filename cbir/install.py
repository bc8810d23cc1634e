"""Create the data folder and bring its database up to date."""

from contextlib import suppress
from pathlib import Path, PurePath

import click
import psutil
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from cbir.renames import follow_renames

NETWORK_FILE_SYSTEMS = {
    *("afpfs", "afs", "ceph", "cifs", "davfs", "glusterfs", "lustre", "nfs", "nfs4"),
    *("rclone", "s3fs", "smb3", "smbfs", "sshfs", "webdav"),
}


def prepare() -> None:
    if connection.vendor == "sqlite":
        _refuse_network(Path(connection.settings_dict["NAME"]).resolve())
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Two commands may start together on a new library.
        with FileLock(settings.DATA_DIR / "setup.lock"):
            _keep_private()
            if _is_behind():
                call_command("migrate", verbosity=0)
            follow_renames()
    except OSError as error:
        raise click.ClickException(
            f"The data folder {settings.DATA_DIR} cannot be written: {error.strerror}."
            " Set CBIR_DATA_DIR to one that can."
        ) from None


def _refuse_network(database: Path) -> None:
    """SQLite's write-ahead log needs shared memory and locks that a share does not give."""
    if kind := network_file_system(database):
        raise click.ClickException(
            f"{database.parent} is on a network file system ({kind}), where SQLite can lose data."
            " Move it to a local disk and set CBIR_DATA_DIR to the new place, or use PostgreSQL"
            " with CBIR_DATABASE_URL. Your photos can stay on the share."
        )


def network_file_system(path: PurePath) -> str:
    """Its name, or nothing if the resolved path is on a local disk."""
    if path.drive.startswith("\\\\") and not path.drive.endswith(":"):
        return "a Windows share"  # to which a mapped drive's letter resolves too
    # Of two mounts at one place, such as an automounter's and its share's, the later counts.
    kinds = {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
    nearest = next((kinds[place] for place in map(str, path.parents) if place in kinds), "")
    return nearest if nearest.removeprefix("fuse.") in NETWORK_FILE_SYSTEMS else ""


def _keep_private() -> None:
    """A folder that was there already may be open to other users, and is not ours to close."""
    if settings.DATA_DIR.stat().st_mode & 0o077:
        folders = [settings.DATA_DIR / x for x in ("examples", "index", "thumbnails", "uploads")]
        for folder in folders:
            folder.mkdir(exist_ok=True)
        if connection.vendor == "sqlite":
            Path(connection.settings_dict["NAME"]).touch()  # a new journal inherits its mode
        for path in *folders, *settings.DATA_DIR.glob("*.sqlite3*"):
            with suppress(OSError):  # a mount, such as a worker's `uploads`, has its own rules
                path.chmod(path.stat().st_mode & 0o700)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise click.ClickException(
            "This library was last used by a newer cbir. Upgrade cbir to open it."
        )
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))

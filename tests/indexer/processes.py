"""Real `cbir` processes, for tests that have to interrupt them."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import psutil

from tests.library import cbir, environment


@contextmanager
def running(data_dir, *args, **variables):
    with subprocess.Popen(
        [sys.executable, "-m", "cbir", *map(str, args)],
        env=environment(data_dir) | variables,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            kill(process)


def kill(process):
    """And all that it started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def until(condition):
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def rows(data_dir, query):
    """None until the database is there."""
    address = f"{(data_dir / 'cbir.sqlite3').as_uri()}?mode=ro"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as db:
        return db.execute(query).fetchall()


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def status(data_dir, **variables):
    return json.loads(cbir(data_dir, "status", "--json", **variables).stdout)


def answers(data_dir, **variables):
    query = "person or cat or cup or motorcycle or grass or sky"
    said = cbir(data_dir, "search", query, "--json", "--min-score=0", **variables).stdout
    return {hit["name"]: hit["score"] for hit in json.loads(said)["results"]}

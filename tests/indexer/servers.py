"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager

import pytest

from tests import needs
from tests.indexer.processes import until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _server(command, stop, **options):
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)


@contextmanager
def postgresql():
    """Yields its URL."""
    pytest.importorskip("psycopg")
    initdb, postgres, is_ready = map(needs.program, ["initdb", "postgres", "pg_isready"])
    port = str(free_port())
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses to run as
            shutil.chown(folder, options.setdefault("user", "postgres"))
        setup = ["--auth=trust", "--username=cbir", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, folder, *setup], check=True, capture_output=True, **options)
        address = ["-h", "127.0.0.1", "-p", port]
        with _server([postgres, "-D", folder, "-k", "", "-F", *address], signal.SIGINT, **options):
            until(lambda: subprocess.run([is_ready, "--quiet", *address]).returncode == 0)
            yield f"postgres://cbir@127.0.0.1:{port}/postgres"


@contextmanager
def redis(port):
    """It keeps nothing on disk, and is killed outright."""
    command = [needs.program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
    with _server([*command, "--save", ""], signal.SIGKILL):
        until(lambda: _listens(port))
        yield


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

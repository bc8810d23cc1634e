"""A real server on the library in CBIR_DATA_DIR."""

from __future__ import annotations

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
import requests

from benchmarks.command import CBIR
from benchmarks.stopwatch import seconds
from cbir.accounts.models import Account, Token
from cbir.install import prepare


class Client:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.token, self.http = url, token, requests.Session()
        self.http.trust_env = False
        self.http.headers["Authorization"] = f"Bearer {token}"

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        reply = self.http.request(method, f"{self.url}/api/v1/{path}", **options)
        reply.raise_for_status()
        return reply

    def get(self, path: str, **params: Any) -> requests.Response:
        return self.send("GET", path, params=params)

    def search(self, query: str, **params: Any) -> Any:
        return self.get("search/", q=query, **params).json()


class Server(Client):
    def __init__(self, url: str, token: str, process: subprocess.Popen[bytes]) -> None:
        super().__init__(url, token)
        self.process = process
        self.seconds_to_start = seconds(self._wait)

    def _wait(self) -> None:
        while self.process.poll() is None:
            with suppress(requests.ConnectionError):
                if self.http.get(f"{self.url}/healthz").ok:
                    return
            time.sleep(0.05)
        raise RuntimeError("The server stopped.")

    def resident_gigabytes(self) -> float:
        return float(psutil.Process(self.process.pid).memory_info().rss / 1e9)


@contextmanager
def serving(*args: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    prepare()
    token, secret = Token.issue(Account.objects.owner(), "benchmark")
    command = [*CBIR, "serve", "--port", str(port), "--no-browser", *args]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield Server(f"http://127.0.0.1:{port}", secret, process)
        finally:
            process.terminate()
            token.delete()

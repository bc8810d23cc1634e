"""The web server: waitress, in one process or several that share a socket."""

from __future__ import annotations

import _thread
import gc
import json
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
import waitress
from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

THREADS = 12  # an export holds one for as long as it downloads
EVERYWHERE = ("0.0.0.0", "::")
LOOPBACK = ("127.0.0.1", "::1", "localhost")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")


def names_of(host: str) -> list[str]:
    """What a browser may call a server that listens on `host`, the surest name first."""
    if host in LOOPBACK:
        return [_bracketed(host)]
    machine = socket.gethostname().lower()
    addresses = _own_addresses() if host in EVERYWHERE else [host]
    return [*map(_bracketed, addresses), machine, f"{machine.partition('.')[0]}.local"]


def _own_addresses() -> list[str]:
    found = [address for addresses in psutil.net_if_addrs().values() for address in addresses]
    return [
        address.address
        for family in (socket.AF_INET, socket.AF_INET6)
        for address in found
        if address.family == family and address.address not in LOOPBACK
        if "%" not in address.address  # link-local, which a URL cannot name
    ]


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def remember_address(url: str) -> None:
    (settings.DATA_DIR / "address").write_text(url)


def address() -> str:
    """Where people reach this library: as configured, or else where it was last served."""
    last = settings.DATA_DIR / "address"
    return settings.PUBLIC_URL or (last.read_text() if last.exists() else "http://127.0.0.1:8000")


def run(listener: socket.socket, names: list[str]) -> None:
    """Serve until KeyboardInterrupt, then let the requests in hand finish."""
    from cbir.wsgi import application  # first, to set Django up in a new process  # noqa: I001
    from cbir.search import publisher, warm

    settings.ALLOWED_HOSTS += names
    warm()
    options: dict[str, Any] = {}
    if settings.BEHIND_TLS:
        options["url_scheme"] = "https"  # unless a trusted proxy says otherwise
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        ident="cbir",
        connection_limit=500,
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        **options,
    )
    server.channel_class = _Channel
    stop = threading.Event()
    threading.Thread(target=publisher.follow, args=(stop,), daemon=True).start()
    gc.freeze()  # or a full collection, amid some search, would walk all that was imported
    gc.set_threshold(10_000)  # a page of results makes thousands of objects, and frees them itself
    server.run()
    stop.set()


class _Refusal(ErrorTask):  # type: ignore[misc]
    """What waitress refuses by itself, in the API's format for errors."""

    def execute(self) -> None:
        error = self.request.error
        too_large = f"A request may hold {settings.MAX_REQUEST_BYTES >> 20} MiB. Send less at once."
        body = json.dumps({"detail": too_large if error.code == 413 else error.body}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):  # type: ignore[misc]
    error_task_class = _Refusal


@contextmanager
def more_processes(count: int, listener: socket.socket, names: list[str]) -> Iterator[None]:
    if not count:
        yield
        return
    with tempfile.TemporaryDirectory(prefix="cbir-metrics-") as metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        start = multiprocessing.get_context("spawn").Process
        children = [start(target=_run_child, args=(listener, names)) for _ in range(count)]
        for child in children:
            child.start()
        try:
            yield
        finally:
            for child in children:
                child.terminate()
            for child in children:
                child.join()


def _run_child(listener: socket.socket, names: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to pass on
    interrupt_on(signal.SIGTERM)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        run(listener, names)


def _end_with_parent() -> None:
    """A parent that is killed must not leave its port held."""
    if parent := multiprocessing.parent_process():
        parent.join()
        _thread.interrupt_main(signal.SIGTERM)


def interrupt_on(*numbers: signal.Signals) -> None:
    """Raise KeyboardInterrupt for the first of these signals. Later ones let the clean-up be."""

    def interrupt(number: int, frame: object) -> None:
        for each in numbers:
            signal.signal(each, lambda number, frame: None)
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)

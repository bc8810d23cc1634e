"""A real `cbir serve`, on a free port of this machine."""

import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

from tests.library import cbir, environment


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    link: str
    http: requests.Session
    log: Path

    def get(self, path, **params):
        return self.http.get(self.url + path, params=params, timeout=60)


@contextmanager
def serving(data_dir, *args, **variables):
    token = cbir(data_dir, "token").stdout.strip()
    log = data_dir / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [sys.executable, "-m", "cbir", "serve", "--port=0", "--no-browser", *map(str, args)],
            env=environment(data_dir) | variables,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as process,
    ):
        try:
            said = next((line for line in process.stdout if "Sign in:" in line), None)
            assert said, log.read_text()
            http = requests.Session()
            http.trust_env = False
            http.headers["Authorization"] = f"Bearer {token}"
            port = re.search(r":(\d+)", (data_dir / "address").read_text())[1]
            yield Server(process, f"http://127.0.0.1:{port}", said.split()[-1], http, log)
        finally:
            process.terminate()

import http.client
import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from cbir import server
from tests.api.endpoints import ROOT
from tests.api.serving import serving
from tests.library import cbir, environment


def test_a_first_run_from_the_link_to_ctrl_c(tmp_path):
    with serving(tmp_path / "data", "--no-indexing") as running:
        listening = psutil.Process(running.process.pid).net_connections()
        assert [each.laddr.ip for each in listening if each.status == "LISTEN"] == ["127.0.0.1"]

        browser = requests.Session()
        browser.trust_env = False
        page = browser.get(running.link).text
        form = dict(re.findall(r'name="(key|csrfmiddlewaretoken)" value="(.+?)"', page))
        assert browser.post(f"{running.url}/sign-in/", form).url == f"{running.url}/"
        assert browser.get(f"{running.url}/api/v1/me/").json()["role"] == "administrator"
        assert all(name.startswith("cbir-") for name in browser.cookies.get_dict())
        script = browser.get(running.url + re.search(r'src="(.+?\.js)"', page)[1])
        assert "immutable" in script.headers["Cache-Control"]
        assert cbir(tmp_path / "data", "account", "link").stdout.startswith(running.url)

        running.process.send_signal(signal.SIGINT)
        assert (running.process.wait(30), running.log.read_text()) == (0, "")
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700


def test_several_processes_share_a_port_and_metrics_and_end_with_their_parent(tmp_path):
    with serving(tmp_path, "--no-indexing", "--processes=2") as running:
        with ThreadPoolExecutor(4) as pool:
            answers = pool.map(lambda _: running.get("/api/v1/search/", q="dog"), range(12))
            assert all(answer.ok for answer in answers)
        assert 'count{outcome="answered"} 12.0' in running.get("/api/v1/metrics/").text

        running.process.kill()
        running.process.stdout.read()  # until the last process that holds it has gone
        with pytest.raises(requests.ConnectionError):
            running.get("/healthz")


def test_behind_a_proxy_with_tls(tmp_path):
    public = {"CBIR_URL": "https://photos.invalid", "CBIR_TRUSTED_PROXY": "127.0.0.1"}
    with serving(tmp_path, "--no-indexing", **public) as running:
        assert running.link.startswith("https://photos.invalid/sign-in/?key=")
        page = running.http.get(f"{running.url}/sign-in/", headers={"Host": "photos.invalid"})
        assert "Secure" in page.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in page.headers
        link = running.http.post(f"{running.url}/api/v1/accounts/1/link/").json()["url"]
        assert link.startswith("https://photos.invalid/")
        plain = {"headers": {"X-Forwarded-Proto": "http"}, "allow_redirects": False}
        redirect = running.http.get(f"{running.url}/saved/", **plain)
        assert redirect.headers["Location"] == "https://photos.invalid/saved/"
        assert running.http.get(running.url, headers={"Host": "other.invalid"}).status_code == 400

        connection = http.client.HTTPConnection(running.url.removeprefix("http://"))
        connection.request("POST", "/api/v1/search/", headers={"Content-Length": str(2**30)})
        refusal = connection.getresponse()
        assert refusal.status == 413
        assert "256 MiB" in json.load(refusal)["detail"]

        running.process.terminate()
        assert (running.process.wait(30), running.log.read_text()) == (0, "")

    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    subprocess.run(check, env=environment(tmp_path) | public, check=True)


def test_a_port_that_is_taken_names_the_remedy(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cbir(
            tmp_path, "serve", "--no-browser", "--port", taken.getsockname()[1], check=False
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--port" in done.stderr


def test_only_a_server_on_the_network_answers_to_the_machines_names():
    assert server.names_of("127.0.0.1") == ["127.0.0.1"]
    assert server.names_of("2001:db8::1")[0] == "[2001:db8::1]"
    assert socket.gethostname().lower() in server.names_of("0.0.0.0")
    assert "0.0.0.0" not in server.names_of("0.0.0.0")

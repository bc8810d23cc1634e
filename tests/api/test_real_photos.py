"""A real server on really indexed photos."""

import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.api.serving import serving
from tests.library import SAMPLES
from tests.needs import program


def test_a_search_by_example_pages_on_with_get(indexed):
    with serving(indexed, "--no-indexing") as server:
        first = server.http.post(
            f"{server.url}/api/v1/search/",
            {"q": "no people", "limit": 1, "min_score": 0},
            files={"image": SAMPLES["cat.png"].read_bytes()},
        ).json()
        second = server.http.get(first["next"]).json()

    assert first["results"][0]["name"] == "cat.png" != second["results"][0]["name"]
    assert second["reading"] == first["reading"]


def test_the_interactive_page_works_offline_under_the_content_security_policy(indexed):
    chromium, errors, origins = program("chromium"), [], set()
    with serving(indexed, "--no-indexing") as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("request", lambda request: origins.add(request.url.partition("/")[2].split("/")[1]))
        page.goto(f"{server.link}&next=/api/v1/docs/")
        page.get_by_role("button", name="post /api/v1/indexing/pause/").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"paused": true')

    assert errors == []
    assert origins == {server.url.removeprefix("http://")}


def test_generated_requests_find_no_fault_and_no_departure_from_the_schema(indexed, tmp_path):
    # These would look at the machine's own directories, or take away the token in use.
    left_out = "directories_|folders_create|tokens_destroy|accounts_(destroy|partial)"
    with serving(indexed, "--no-indexing") as server:
        done = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                f"{server.url}/api/v1/schema/",
                f"--header=Authorization: {server.http.headers['Authorization']}",
                *("--phases=fuzzing", "--max-examples=3", "--seed=1", "--max-redirects=0"),
                "--suppress-health-check=all",
                "--exclude-checks=positive_data_acceptance",  # most strings are not queries
                f"--exclude-operation-id-regex={left_out}",
            ],
            cwd=tmp_path,
            env=os.environ | {"NO_PROXY": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout + server.log.read_text()

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from indexer.errors import ModelUnavailable
from indexer.vision.networks import store

NETWORK = store.DINOV2_POSITIONS


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Where the checkpoint belongs, in a folder that stands in for the hub."""
    monkeypatch.setenv("CBIR_MODEL_SOURCE", str(tmp_path / "source"))
    monkeypatch.setenv("CBIR_MODEL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "source" / NETWORK.repository).mkdir(parents=True)
    return tmp_path / "source" / NETWORK.repository / "model.safetensors"


@pytest.fixture(scope="module")
def checkpoint():
    return store.fetch(NETWORK, "model.safetensors")


def test_a_folder_stands_in_for_the_hub_and_is_needed_only_once(checkpoint, source):
    source.symlink_to(checkpoint)
    with ThreadPoolExecutor() as pool:
        (folder,) = set(pool.map(lambda _: store.converted(NETWORK, "int8"), range(3)))
    source.unlink()
    assert store.converted(NETWORK, "int8") == folder
    assert (folder / "model.onnx").is_file()


def test_a_missing_file_is_named(source):
    with pytest.raises(ModelUnavailable, match=r"model\.safetensors is missing"):
        store.converted(NETWORK, "int8")


def test_a_damaged_checkpoint_leaves_nothing_in_the_way(checkpoint, source):
    source.write_bytes(b"half a download")
    with pytest.raises(ModelUnavailable, match="If the file is damaged"):
        store.converted(NETWORK, "int8")
    source.unlink()
    source.symlink_to(checkpoint)
    assert (store.converted(NETWORK, "int8") / "model.onnx").is_file()


def test_a_cache_that_cannot_be_made_names_the_setting(source, monkeypatch):
    source.touch()
    monkeypatch.setenv("CBIR_MODEL_CACHE", str(source / "under a file"))
    with pytest.raises(ModelUnavailable, match="Set CBIR_MODEL_CACHE"):
        store.converted(NETWORK, "int8")


def test_a_hub_without_the_model_names_the_remedies(tmp_path):
    script = "from indexer.vision import analysers; analysers.GLANCE.prepare()"
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "NO_PROXY": "127.0.0.1",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "CBIR_MODEL_CACHE": str(tmp_path / "cache"),
        }
        done = subprocess.run(
            [sys.executable, "-c", script], env=os.environ | variables, capture_output=True
        )
        hub.shutdown()
    message = done.stderr.decode().splitlines()[-1]
    assert "ModelUnavailable: Cannot download facebook/dinov2-small" in message
    assert "CBIR_MODEL_SOURCE" in message

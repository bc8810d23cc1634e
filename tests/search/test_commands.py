"""From a folder of real photos to answers, through the command line and the real models."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from cbir.cli import COMMANDS
from tests.library import cbir, environment

ROOT = Path(__file__).parents[2]


def found(data_dir, *args):
    return [Path(line).name for line in cbir(data_dir, "search", *args).stdout.splitlines()]


def test_real_photos_are_found_by_what_they_show(indexed, tmp_path):
    expected = {
        "cat": ["cat.png"],
        "animal and no people": ["cat.png"],
        "exactly 1 person": ["astronaut.png", "cameraman.png"],
        "red motorcycle": ["motorcycle.png"],
        "cup left of spoon": ["coffee.png"],
        "espresso": ["coffee.png"],
        "person and sky in the top half": ["cameraman.png"],
    }
    topics = tmp_path / "topics.jsonl"
    lines = (json.dumps({"query": query, "relevant": names}) for query, names in expected.items())
    topics.write_text("\r\n".join(lines), "utf-8-sig")
    report = cbir(indexed, "evaluate", topics, "--worst", 3).stdout
    assert report.splitlines()[2].split() == ["all", "7", "1.000", "1.000"], report


def test_search_prints_paths_that_open(indexed, samples):
    assert cbir(indexed, "search", "cats", "-dog").stdout == f"{samples / 'cat.png'}\n"


def test_what_the_library_lacks_gives_nothing_and_says_so(indexed):
    done = cbir(indexed, "search", "giraffe")
    assert (done.stdout, done.stderr.split(".")[0]) == ("", "No photo matches")


def test_an_example_file_finds_itself_first(indexed, samples):
    assert found(indexed, "--like", samples / "rocket.jpg")[0] == "rocket.jpg"


def test_running_the_models_leaves_no_telemetry(indexed, samples, tmp_path):
    """ONNX Runtime keeps a device id and a queue of events under a folder called Microsoft."""
    home = tmp_path / "home"
    elsewhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(home))
    models = os.environ.get("CBIR_MODEL_CACHE") or str(user_cache_path("cbir") / "models")
    cbir(indexed, "search", "--like", samples / "cat.png", CBIR_MODEL_CACHE=models, **elsewhere)
    assert not list(home.rglob("Microsoft"))


def test_json_says_where_the_match_is(indexed):
    (hit,) = json.loads(cbir(indexed, "search", "cup", "--json").stdout)["results"]
    x0, y0, x1, y1 = hit["regions"][0]["box"]
    assert x0 < 0.48 < x1 < 0.8 and y0 < 0.3 < y1 < 0.9
    assert not hit["provisional"]


def test_explain_gives_the_reading_the_tree_and_the_regions(indexed):
    done = cbir(indexed, "search", "cats without dogs", "-name:2020", "--explain")
    lines = done.stdout.splitlines()
    assert lines[0] == "Read as: cat and no dog and not name:2020"
    assert lines[4].endswith(" cat (seen)")
    assert lines[-1].startswith("  [")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["cat and ("], "^"),
        (["--like", __file__], "not a JPEG"),
        (["cat", "--limt", "3"], "--limt"),
        (["cat", "--min-score", "nan"], "0 to 1"),
        ([], "Give a query"),
    ],
)
def test_a_mistake_gets_one_message(indexed, args, message):
    done = cbir(indexed, "search", *args, check=False)
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [('{"query": "cat", "relevant": ["dog.png"]}', "dog.png"), ("// cats", "not JSON")],
)
def test_a_bad_topic_is_named_by_its_line(indexed, tmp_path, line, cause):
    topics = tmp_path / "topics.jsonl"
    topics.write_text(f"\n{line}")
    message = cbir(indexed, "evaluate", topics, check=False).stderr
    assert "Line 2 " in message and cause in message


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        (["--help"], {"django", "numpy"}),
        (["search", "cat"], {"torch", "onnxruntime", "faiss", "cv2", "scipy", "rdflib"}),
    ],
)
def test_a_command_imports_only_what_it_needs(indexed, args, unwanted):
    cbir(indexed, *args)  # the first run may compile the vocabulary
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cbir", *args],
        env=environment(indexed),
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not unwanted & imported


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    assert "CBIR_DATA_DIR" in cbir(tmp_path / "file" / "data", "status", check=False).stderr


@pytest.mark.parametrize("name", sorted(COMMANDS))
def test_every_command_and_option_is_documented(name):
    command = importlib.import_module(f"cbir.commands.{name}").command
    commands = {f"{name} {sub}": each for sub, each in getattr(command, "commands", {}).items()}
    manual = (ROOT / "docs" / "commands.md").read_text()
    for called, each in ({name: command} | commands).items():
        rows = "".join(line for line in manual.splitlines() if f"`cbir {called}" in line)
        options = [x for option in each.params for x in option.opts if x.startswith("--")]
        assert rows, f"cbir {called} is not in docs/commands.md"
        assert [option for option in options if option not in rows] == []


def test_what_is_kept_in_an_open_data_folder_is_private(indexed):
    for path in indexed, *indexed.iterdir():
        path.chmod(0o755)
    assert found(indexed, "cat") == ["cat.png"]
    for name in "cbir.sqlite3", "thumbnails", "index":
        assert (indexed / name).stat().st_mode & 0o077 == 0


def test_output_is_utf8_whatever_the_code_page(indexed):
    done = cbir(indexed, "search", "--explain", 'cat or name:"猫"', PYTHONIOENCODING="cp1252")
    assert "猫" in done.stdout

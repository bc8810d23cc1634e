"""The image is not built here, so these keep its files in step with the program."""

import json
import re
import tomllib
from pathlib import Path

import yaml

from cbir.cli import main

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()
COMPOSE = (ROOT / "docker/compose.yaml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]


def test_the_build_is_given_all_that_the_package_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    given = re.findall("^!(.*)", (ROOT / "docker/Dockerfile.dockerignore").read_text(), re.M)
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {*packages, project["project"]["readme"], "pyproject.toml"} <= set(given)
    [extras] = re.findall(r"/source\[(.*)\]", DOCKERFILE)
    assert set(extras.split(",")) <= project["project"]["optional-dependencies"].keys()


def test_its_commands_and_settings_exist():
    [default] = re.findall("^CMD (.*)", DOCKERFILE, re.M)
    worker = SERVICES["worker"]
    for name, *args in json.loads(default), worker["command"], worker["healthcheck"]["test"][2:]:
        assert main.get_command(None, name).make_context(name, args).info_name == name
    documented = re.findall(r"CBIR_\w+", (ROOT / "docs/settings.md").read_text())
    assert set(re.findall(r"CBIR_\w+", DOCKERFILE + COMPOSE)) <= set(documented)


def test_it_is_not_root_and_cannot_write_to_the_photos():
    assert re.findall("^USER (.*)", DOCKERFILE, re.M) == ["cbir"]
    for name in "web", "worker":
        [photos] = [volume for volume in SERVICES[name]["volumes"] if "/photos" in str(volume)]
        assert photos["read_only"]

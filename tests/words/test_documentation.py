"""Runs the examples in the guide to the ontology."""

import re
import shlex
from pathlib import Path

GUIDE = (Path(__file__).parents[2] / "docs/ontology.md").read_text(encoding="utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def test_the_commands_run(words):
    for line in example("sh").splitlines():
        result = words(*shlex.split(line.removeprefix("cbir words")))
        assert result.exit_code == 0, result.output


def test_the_turtle_imports(words):
    assert words("import", "-", input=example("turtle")).output == "Imported: commuter, couch\n"

"""Runs every example in the guide to the language."""

import re
from pathlib import Path

import pytest

from ontology.errors import QueryError

GUIDE = (Path(__file__).parents[2] / "docs/query-language.md").read_text(encoding="utf-8")


def rows(*heading):
    """Of every table whose heading begins so."""
    tables = re.findall(rf"^\| {' . '.join(heading)} \|.*\n.*\n((?:\|.*\n)+)", GUIDE, re.MULTILINE)
    assert tables
    lines = "".join(tables).splitlines()
    return [[cell.replace("\\|", "|") for cell in line[2:-2].split(" | ")] for line in lines]


@pytest.mark.parametrize("row", rows("Query", "Reading"), ids=lambda row: row[0])
def test_an_example_has_the_reading_shown(reading, notes, row):
    query, shown, *why = (cell.strip("`") for cell in row)
    assert reading(query) == shown
    assert notes(query) or not why


@pytest.mark.parametrize(("query", "message"), rows("Query", "Refusal"))
def test_an_example_is_refused_as_shown(ontology, query, message):
    with pytest.raises(QueryError, match=re.escape(message)):
        ontology.read(query.strip("`"))


def test_every_word_listed_is_known(notes):
    listed = [word for _, cell in rows("Kind", "Words") for word in re.findall("`(.*?)`", cell)]
    listed += [word for _, cell, *_ in rows("Kind", "Examples") for word in cell.split(", ")]
    listed += [f"dog {x} cat" for cell, _ in rows("Relation") for x in cell.split(", ")]
    assert [word for word in listed if notes(word)] == []

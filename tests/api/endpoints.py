"""The endpoints that the server has, and those that the manual lists."""

import re
from pathlib import Path

from drf_spectacular.generators import SchemaGenerator

ROOT = Path(__file__).parents[2]


def served():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    return {
        (method.upper(), path.removeprefix("/api/v1/"))
        for path, operations in paths.items()
        for method in operations
    }


def documented():
    """Who may use each endpoint."""
    rows = re.findall(r"^\| `([A-Z]+) (\S+)` \| (\w+) \|", (ROOT / "docs/api.md").read_text(), re.M)
    return {(method, path): who for method, path, who in rows}

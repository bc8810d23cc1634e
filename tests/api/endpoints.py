"""The endpoints that the server has, and those that the manual lists."""

import json
import re
from functools import cache
from pathlib import Path

import jsonschema
from drf_spectacular.generators import SchemaGenerator

ROOT = Path(__file__).parents[2]


@cache
def schema():
    """With OpenAPI's `nullable` said as JSON Schema says it."""

    def plain(node):
        return {"anyOf": [node, {"type": "null"}]} if node.pop("nullable", False) else node

    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True)), object_hook=plain)


def path_of(route):
    """`photos/<int:id>/` as `photos/{id}/`."""
    return re.sub(r"<\w+:(\w+)>", r"{\1}", route)


def check_against_schema(response):
    operations = schema()["paths"].get(f"/{path_of(response.resolver_match.route)}", {})
    if operation := operations.get(response.request["REQUEST_METHOD"].lower()):
        status = str(response.status_code)
        promised = operation["responses"][status if status < "400" else f"{status[0]}XX"]
        if "content" in promised:
            body = promised["content"][response["Content-Type"].partition(";")[0]]["schema"]
            if response["Content-Type"] == "application/json":
                whole = body | {"components": schema()["components"]}
                jsonschema.Draft4Validator(whole).validate(response.json())


def served():
    return {
        (method.upper(), path.removeprefix("/api/v1/"))
        for path, operations in schema()["paths"].items()
        for method in operations
    }


def documented():
    """Who may use each endpoint."""
    rows = re.findall(r"^\| `([A-Z]+) (\S+)` \| (\w+) \|", (ROOT / "docs/api.md").read_text(), re.M)
    return {(method, path): who for method, path, who in rows}

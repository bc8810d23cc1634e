import io
import re

from django.core.management import call_command
from drf_spectacular.management.commands.spectacular import Command

from cbir.api.urls import urlpatterns
from cbir.commands import serve
from tests.api.endpoints import ROOT, documented, path_of, served

NAME = r"CBIR_[A-Z]+[A-Z_]*"


def test_the_manual_lists_exactly_the_endpoints(db):
    assert set(documented()) == served()


def test_no_route_escapes_the_schema_but_its_own_page(db):
    routes = {path_of(str(each.pattern)) for each in urlpatterns}
    assert routes - {path for _, path in served()} == {"docs/"}


def test_the_manual_lists_exactly_the_options_of_serve():
    listed = re.findall(r"^\| `(--[\w-]+)`", (ROOT / "docs/settings.md").read_text(), re.M)
    assert listed == [each.opts[0] for each in serve.command.params if each.name != "roots"]


def test_the_manual_lists_exactly_the_settings():
    packages = "cbir", "frontend", "indexer", "ontology"
    source = "".join(path.read_text() for p in packages for path in (ROOT / p).rglob("*.py"))
    listed = re.findall(rf"^\| `({NAME})`", (ROOT / "docs/settings.md").read_text(), re.M)
    assert set(listed) == set(re.findall(NAME, source))


def test_the_manual_lists_exactly_the_metrics(viewer):
    exposed = re.findall(r"^# TYPE (\w+)", viewer.get("/api/v1/metrics/").text, re.M)
    table = (ROOT / "docs/api.md").read_text().partition("| Metric |")[2]
    assert set(re.findall(r"`(cbir_\w+)`", table)) == {n for n in exposed if "_created" not in n}


def test_the_schema_is_valid_and_leaves_nothing_to_guesswork(db):
    call_command(Command(), validate=True, fail_on_warn=True, stdout=io.StringIO())

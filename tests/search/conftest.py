import math

import pytest

from cbir.search.index import loops


@pytest.fixture(params=["as written", "compiled"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(loops, "_compiling", request.param == "compiled")
    monkeypatch.setattr(loops, "START_SECONDS", math.inf)

"""Compiled loops give the answers that they give as they are written."""

import numpy as np
import pytest

from cbir.search.index import loops
from cbir.search.scoring.regions import best_of

VALUES, GROUPS = np.array([0.25, 0.75, 0.5], np.float32), np.array([0, 0, 2])


@pytest.fixture
def kept(monkeypatch, tmp_path):
    """Where loops are kept, in a process that has compiled none."""
    monkeypatch.setattr(loops, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(loops, "_compiling", True)
    monkeypatch.setattr(loops, "_keeping", True)
    loops._compiled.cache_clear()
    yield tmp_path
    loops._compiled.cache_clear()


def test_a_loop_is_kept_and_outlives_a_cache_that_a_power_cut_has_emptied(kept):
    assert best_of(VALUES, GROUPS, 3).tolist() == [0.75, 0, 0.5]
    files = list(kept.rglob("*.nb?"))
    assert files
    for file in files:
        file.write_bytes(b"")
    loops._compiled.cache_clear()
    assert best_of(VALUES, GROUPS, 3).tolist() == [0.75, 0, 0.5]
    assert not list(kept.rglob("*.nb?"))  # so that the next start keeps a sound one


def test_a_loop_is_compiled_once_running_it_has_cost_as_much(kept, monkeypatch):
    monkeypatch.setattr(loops, "_compiling", False)
    monkeypatch.setattr(loops, "_seconds_uncompiled", 0)
    monkeypatch.setattr(loops, "START_SECONDS", 0.001)
    values, groups = VALUES.repeat(50_000), GROUPS.repeat(50_000)
    for compiled in 0, 1:
        assert best_of(values, groups, 3).tolist() == [0.75, 0, 0.5]
        assert loops._compiled.cache_info().currsize == compiled


def test_a_position_out_of_range_is_an_error_and_not_a_crash(kept):
    with pytest.raises(IndexError):
        best_of(VALUES, GROUPS, 2)

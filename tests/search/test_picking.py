import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cbir.search.index.picking import runs, trues


@given(st.integers(0, 300), st.sets(st.integers(0, 299), max_size=40))
def test_trues_are_the_positions_that_are_true(size, positions):
    expected = sorted(at for at in positions if at < size)
    assert trues(np.isin(np.arange(size), expected)).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 4))))
def test_runs_may_be_empty_and_know_their_owners(ranges):
    found = runs(*np.array(ranges, np.intp).reshape(-1, 2).T)
    expected = [(start + i, n) for n, (start, length) in enumerate(ranges) for i in range(length)]
    assert list(zip(*found, strict=True)) == expected

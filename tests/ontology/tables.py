import pytest


def table(names, text):
    """Parametrise a test by the rows of a text, whose columns are divided by arrows."""
    rows = [[cell.strip() for cell in line.split("→")] for line in text.strip().splitlines()]
    return pytest.mark.parametrize(names, rows, ids=[row[0] for row in rows])

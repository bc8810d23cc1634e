"""Tools for working on cbir."""

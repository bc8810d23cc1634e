"""Errors meant for the person who typed the words."""

from __future__ import annotations

from collections.abc import Iterable


class QueryError(Exception):
    """A query or definition that cannot be used. `position` counts characters from 0."""

    def __init__(
        self, message: str, position: int | None = None, suggestions: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
        self.suggestions = list(suggestions)

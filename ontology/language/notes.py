"""What a reading says of itself: each guess, correction and omission, in the same few wordings."""

from __future__ import annotations

from collections.abc import Iterator

from ontology.language.tokens import Token, text_of


class Notes:
    def __init__(self) -> None:
        self._said: dict[str, None] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._said)

    def add(self, note: str) -> None:
        self._said[note] = None

    def read_as(self, typed: str, meaning: str) -> None:
        self.add(f"Read “{typed}” as {meaning}.")

    def widened(self, typed: str, name: str) -> None:
        self.read_as(typed, f"“{name}”, the nearest that can be searched for")

    def leave_out(self, run: list[Token], why: str = "cannot be seen reliably") -> list[Token]:
        """Returns what is left of the run, so as to serve as the action of a rewrite."""
        self.add(f"Left out “{text_of(run)}”, which {why}.")
        return []

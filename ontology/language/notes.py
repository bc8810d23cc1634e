"""What a reading says of itself: each guess, correction and omission, in the same few wordings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ontology.language.tokens import Token, text_of


class Notes:
    def __init__(self) -> None:
        self._said: dict[str, None] = {}
        self._shortfalls: dict[str, str] = {}  # by the words that were widened or left out

    def __iter__(self) -> Iterator[str]:
        return iter(self._said)

    def add(self, note: str) -> None:
        self._said[note] = None

    def read_as(self, typed: str, meaning: str) -> None:
        self.add(f"Read “{typed}” as {meaning}.")

    def widened(self, typed: str, name: str) -> None:
        self._fall_short(
            typed, f"Read “{typed}” as “{name}”, the nearest that can be searched for."
        )

    def withdraw(self, words: list[Token]) -> None:
        """Whatever was said of their being widened or left out, since they have found a use."""
        for word in words:
            self._said.pop(self._shortfalls.get(word.text, ""), None)

    def only_orders(self, words: Iterable[str], description: str) -> None:
        self.add(
            f"“{'” and “'.join(words)}” cannot be seen reliably, so no photo is left out for that: "
            f"those most like “{description}” come first."
        )

    def leave_out(self, run: list[Token], why: str = "cannot be seen reliably") -> list[Token]:
        """Returns what is left of the run, so as to serve as the action of a rewrite."""
        self._fall_short(text_of(run), f"Left out “{text_of(run)}”, which {why}.")
        return []

    def _fall_short(self, typed: str, note: str) -> None:
        self._shortfalls[typed] = note
        self.add(note)

"""Periods that are reckoned from today: `last summer`, `on Friday`, `a few weeks ago`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NoReturn

from ontology.language.notes import Notes
from ontology.language.tokens import Token, spanning, text_of
from ontology.tree import Taken

DAY = timedelta(days=1)
DAYS_IN = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
MONTHS_IN = {"month": 1, "year": 12}
MAX_YEARS_AGO = 100


def month_start(year: int, month: int) -> date:
    """The month may run over either end of the year."""
    years, month = divmod(month - 1, 12)
    return date(year + years, month + 1, 1)


def season_days(season: Token, year: int) -> tuple[date, date]:
    """A season's value is its first day and the day after its last, as in `12-01 03-01`."""
    start, end = (date.fromisoformat(f"{year}-{day}") for day in season.value.value.split())
    return start, end.replace(year=year + (end < start))


def not_a_date(run: list[Token]) -> NoReturn:
    raise run[0].error(f"“{text_of(run)}” is not a date. Write one as 2019-06-25.")


class Calendar:
    def __init__(self, today: date, notes: Notes) -> None:
        self.today, self.notes = today, notes

    def season(self, run: list[Token]) -> list[Token]:
        """`summer 2019`, `Christmas last year`"""
        season, *_, year = sorted(run, key=lambda token: token.tag != "SEASON")
        if (year.value.end - year.value.start).days not in (365, 366):
            return run
        return self._noted(run, *season_days(season, year.value.start.year))

    def latest(self, run: list[Token]) -> list[Token]:
        """`last summer` is over, while `this summer` and `since summer` need only have begun."""
        parts = {token.tag: token for token in run}
        over = "LAST" in parts and parts["LAST"].value.value != "0"
        for start, end in self._occurrences(parts):
            if (end if over else start) <= self.today:
                return self._noted(run, start, end)
        not_a_date(run)

    def _occurrences(self, parts: dict[str, Token]) -> Iterator[tuple[date, date]]:
        """Latest first, and far enough back to meet a 29 February."""
        for back in range(9):
            year = self.today.year - back
            if "WEEKDAY" in parts:
                weekday, days = map(int, parts["WEEKDAY"].value.value.split())
                start = self._unit_start("week", back) + DAY * weekday
                yield start, start + DAY * days
            elif "SEASON" in parts:
                yield season_days(parts["SEASON"], year)
            elif "NUMBER" in parts:
                with suppress(ValueError, OverflowError):
                    day = date(year, int(parts["MONTH"].value.value), int(parts["NUMBER"].value))
                    yield day, day + DAY
            else:
                month = int(parts["MONTH"].value.value)
                yield month_start(year, month), month_start(year, month + 1)

    def counted(self, run: list[Token]) -> list[Token]:
        """`last month` is the one before this, while `the last 3 months` run up to today."""
        parts = {token.tag: token.value for token in run}
        unit = parts["UNIT"].value if "UNIT" in parts else "day"
        word = next((parts[tag].value for tag in ("LAST", "DAY") if tag in parts), "1")
        rolling = "LAST" in parts and (word == "rolling" or len(run) > 2)
        if "COUNT" in parts:  # `a few` is `2-4`, and `several` is `3-`
            low, _, high = parts["COUNT"].value.partition("-")
            nearest, furthest = int(low), int(high or 3 * int(low))
        else:
            nearest = furthest = parts.get("NUMBER", 1 if rolling else int(word))
        if furthest * DAYS_IN[unit] > MAX_YEARS_AGO * DAYS_IN["year"]:
            raise run[0].error(f"That is more than {MAX_YEARS_AGO} years ago.")
        if rolling:
            start, end = self.today - DAY * round(furthest * DAYS_IN[unit]), self.today + DAY
        else:
            start = self._unit_start(unit, int(furthest))
            end = self._unit_start(unit, int(nearest) - 1)
        if "COUNT" in parts:
            return self._noted(run, start, end)
        return [spanning(run, "PERIOD", Taken(start, end))]

    def _unit_start(self, unit: str, back: int) -> date:
        today = self.today
        if unit in MONTHS_IN:
            month = today.month if unit == "month" else 1
            return month_start(today.year, month - back * MONTHS_IN[unit])
        return today - DAY * (back * DAYS_IN[unit] + today.weekday() * (unit == "week"))

    def _noted(self, run: list[Token], start: date, end: date) -> list[Token]:
        days = dict.fromkeys(f"{day.day} {day:%B %Y}" for day in (start, end - DAY))
        self.notes.read_as(text_of(run), " to ".join(days))
        return [spanning(run, "PERIOD", Taken(start, end))]

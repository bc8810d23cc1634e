"""Folds words about time, such as `before June 2019` or `last summer`, into `Taken`."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date, timedelta

from ontology.language.tokens import Token, drop, retag, rewrite, spanning
from ontology.tree import Or, Taken

YEARS = range(1826, 2200)  # no photograph is older
DAY = timedelta(days=1)
MONTHS_IN = {"month": 1, "year": 12}
DAYS_IN = {"day": 1, "week": 7}


def fold_dates(tokens: list[Token], today: date, notes: list[str]) -> list[Token]:
    calendar = _Calendar(today, notes)
    tokens = rewrite(tokens, "(?<!BOUND) NUMBER (?!PERCENT)", _year)
    tokens = rewrite(tokens, "ISO | DECADE", _literal)
    tokens = rewrite(tokens, "(NUMBER MONTH | MONTH NUMBER COMMA? | MONTH) YEAR", _calendar_date)
    tokens = rewrite(
        tokens,
        "SEASON YEAR | YEAR SEASON | LAST (SEASON | MONTH) | (SEASON | MONTH) LAST (?!UNIT)",
        calendar.season,
    )
    tokens = rewrite(
        tokens,
        "LAST NUMBER? UNIT | NUMBER? UNIT AGO | AGO NUMBER? UNIT | UNIT LAST | DAY",
        calendar.relative,
    )
    tokens = rewrite(
        tokens, "(TAKEN PREPOSITION? | WHEN | PREPOSITION) « SEASON »", calendar.any_year
    )
    tokens = rewrite(tokens, "(BETWEEN MONTH CONJUNCTION | WHEN? MONTH TO) MONTH", _months)
    tokens = rewrite(tokens, "YEAR", retag("PERIOD"))
    tokens = rewrite(
        tokens,
        "BETWEEN PERIOD CONJUNCTION PERIOD | WHEN? PERIOD TO PERIOD | (WHEN | TO) PERIOD",
        _span,
    )
    tokens = rewrite(tokens, "MONTH NUMBER (CONJUNCTION | $) | NUMBER MONTH", _needs_year)
    tokens = rewrite(tokens, "WHEN? MONTH", _months)
    tokens = rewrite(tokens, "« TAKEN? PREPOSITION? TAKEN? » (PERIOD | DATES)", drop)
    tokens = rewrite(tokens, "TAKEN", drop)  # as in `taken at night`
    return rewrite(tokens, "PERIOD | DATES", retag("FACT"))


def month_start(year: int, month: int) -> date:
    """The month may run over either end of the year."""
    years, month = divmod(month - 1, 12)
    return date(year + years, month + 1, 1)


def _period(run: list[Token], year: int, month: int | None = None, day: int | None = None) -> Token:
    try:
        start = date(year, 1 if month is None else month, 1 if day is None else day)
        end = start + DAY if day else month_start(year, (month or 12) + 1)
    except (ValueError, OverflowError):
        start = end = date.min
    token = spanning(run, "PERIOD", Taken(start, end))
    if start.year not in YEARS:
        raise token.error(f"“{token.text}” is not a date. Write one as 2019-06-25.")
    return token


def _year(run: list[Token]) -> list[Token]:
    if len(run[0].text) == 4 and run[0].value in YEARS:
        return [_period(run, int(run[0].value)).retagged("YEAR")]
    return run


def _literal(run: list[Token]) -> list[Token]:
    year, *rest = map(int, re.findall(r"\d+", run[0].text))
    if run[0].tag == "DECADE":
        return [spanning(run, "PERIOD", Taken(date(year, 1, 1), date(year + 10, 1, 1)))]
    return [_period(run, year, *rest)]


def _calendar_date(run: list[Token]) -> list[Token]:
    parts = {token.tag: token.value for token in run}
    day = int(min(parts["NUMBER"], 99)) if "NUMBER" in parts else None
    return [_period(run, parts["YEAR"].start.year, int(parts["MONTH"].value), day)]


def _span(run: list[Token]) -> list[Token]:
    periods = [token.value for token in run if token.tag == "PERIOD"]
    start, end = periods[0].start, periods[-1].end
    if start >= end:
        raise run[0].error("These dates are the wrong way round. Put the earlier one first.")
    word = "in" if len(periods) > 1 else "until" if run[0].tag == "TO" else run[0].value.value
    meanings = {
        "in": Taken(start, end),
        "before": Taken(end=start),
        "until": Taken(end=end),
        "since": Taken(start=start),
        "after": Taken(start=end),
    }
    return [spanning(run, "DATES", meanings[word])]


def _needs_year(run: list[Token]) -> list[Token]:
    raise run[0].error(f"“{run[0].text} {run[1].text}” needs a year after it.")


def _months(run: list[Token]) -> list[Token]:
    """Months of any year."""
    months = [int(token.value.value) for token in run if token.tag == "MONTH"]
    first, last = months[0], months[-1]
    if len(months) == 1 and run[0].tag == "WHEN" and run[0].value.value != "in":
        return _needs_year(run)
    return [spanning(run, "DATES", _each_year(first, last))]


def _each_year(first: int, last: int) -> Taken | Or[Taken]:
    months = [Taken(month=(first + i - 1) % 12 + 1) for i in range((last - first) % 12 + 1)]
    return Or(tuple(months)) if months[1:] else months[0]


class _Calendar:
    def __init__(self, today: date, notes: list[str]) -> None:
        self.today, self.notes = today, notes

    def _days(self, token: Token, year: int) -> Taken:
        """A season's value is its first day and the day after its last, as in `12-01 03-01`."""
        if token.tag == "MONTH":
            month = int(token.value.value)
            return Taken(month_start(year, month), month_start(year, month + 1))
        start, end = (date.fromisoformat(f"{year}-{day}") for day in token.value.value.split())
        end = end.replace(year=year + (end < start))
        last = end - DAY
        self.notes.append(f"Read “{token.text}” as {start.day} {start:%B} to {last.day} {last:%B}.")
        return Taken(start, end)

    def any_year(self, run: list[Token]) -> list[Token]:
        first, after = (date.fromisoformat(f"2001-{day}") for day in run[0].value.value.split())
        self.notes.append(f"Read “{run[0].text}” as the months that it falls in.")
        return [replace(run[0], tag="DATES", value=_each_year(first.month, (after - DAY).month))]

    def season(self, run: list[Token]) -> list[Token]:
        parts = {token.tag: token for token in run}
        season = parts.get("SEASON") or parts["MONTH"]
        if "YEAR" in parts:
            return [spanning(run, "PERIOD", self._days(season, parts["YEAR"].value.start.year))]
        recent = [self._days(season, self.today.year - back) for back in range(3)]
        # `Last summer` is over, while `this summer` need only have begun.
        over = parts["LAST"].value.value == "1"
        past = (
            days
            for days in recent
            if ((days.end if over else days.start) or date.min) <= self.today
        )
        return [spanning(run, "PERIOD", next(past))]

    def relative(self, run: list[Token]) -> list[Token]:
        parts = {token.tag: token.value for token in run}
        unit = parts["UNIT"].value if "UNIT" in parts else "day"
        word = parts.get("LAST") or parts.get("DAY")
        back = parts.get("NUMBER", int(word.value) if word else 1)
        if back > 36500 / (DAYS_IN.get(unit) or MONTHS_IN[unit] * 30):
            raise run[0].error("That is more than a hundred years ago.")
        start, end = self._unit_start(unit, int(back)), self._unit_start(unit, int(back) - 1)
        if "LAST" in parts and "NUMBER" in parts:  # `the last 3 weeks` run up to today
            start = self.today - DAY * round(back * (DAYS_IN.get(unit) or MONTHS_IN[unit] * 30.44))
            end = self.today + DAY
        return [spanning(run, "PERIOD", Taken(start, end))]

    def _unit_start(self, unit: str, back: int) -> date:
        today = self.today
        if unit in DAYS_IN:
            return today - DAY * (back * DAYS_IN[unit] + today.weekday() * (unit == "week"))
        return month_start(
            today.year, (today.month if unit == "month" else 1) - back * MONTHS_IN[unit]
        )

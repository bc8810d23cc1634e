"""Folds words about time, such as `before June 2019` or `last summer`, into `Taken`."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date

from ontology.language.calendar import DAY, Calendar, month_start, not_a_date, season_days
from ontology.language.notes import Notes
from ontology.language.tokens import END, Token, drop, retag, rewrite, spanning
from ontology.logic import join
from ontology.tree import Or, Taken

YEARS = range(1826, 2200)  # no photograph is older
DATE_WORDS = {"NUMBER", "DATE", "DECADE", "MONTH", "SEASON", "WEEKDAY", "DAY", "UNIT"}


def fold_dates(tokens: list[Token], today: date, notes: Notes) -> list[Token]:
    """A PERIOD has a first and a last day, and so can end a span. DATES are any others."""
    if not any(token.tag in DATE_WORDS or token.tag == "TAKEN" for token in tokens):
        return tokens
    calendar = Calendar(today, notes)
    number = "(NUMBER | COUNT)?"

    def any_year(run: list[Token]) -> list[Token]:
        start, end = season_days(run[0], 2001)
        notes.read_as(run[0].text, "the months that it falls in")
        return [replace(run[0], tag="DATES", value=_each_year(start.month, (end - DAY).month))]

    def bounded(run: list[Token]) -> list[Token]:
        """`since March` needs a particular March, where `from March` does not."""
        return run if run[0].value.value == "in" else [run[0], *calendar.latest(run[1:])]

    return rewrite(
        tokens,
        ("(?<!BOUND) NUMBER (?!PERCENT)", _year),
        ("DATE", lambda run: [_written_date(run[0], today)]),
        ("DECADE", lambda run: [_decade(run[0], today)]),
        ("MONTH (TO | CONJUNCTION) MONTH YEAR", lambda run: [run[0], run[-1], *run[1:]]),
        ("(NUMBER MONTH | MONTH NUMBER COMMA? | MONTH) YEAR", _spoken_date),
        ("« WEEKDAY COMMA? » PERIOD", drop),
        (f"LAST {number} UNIT | {number} UNIT AGO | AGO {number} UNIT | DAY", calendar.counted),
        ("UNIT LAST (?!SEASON | MONTH | WEEKDAY)", calendar.counted),
        ("SEASON IGNORED? (YEAR | PERIOD) | YEAR SEASON", calendar.season),
        (
            "LAST (SEASON | MONTH | WEEKDAY) | (SEASON | MONTH) LAST | WEEKDAY LAST?",
            calendar.latest,
        ),
        (f"NUMBER MONTH | MONTH NUMBER (?={END} | TO | PREPOSITION)", calendar.latest),
        ("(BETWEEN MONTH CONJUNCTION | WHEN? MONTH TO) MONTH", _months),
        ("WHEN (MONTH | SEASON)", bounded),
        ("PART « MONTH | SEASON »", calendar.latest),
        ("(TAKEN PREPOSITION? | WHEN | PREPOSITION) « SEASON »", any_year),
        ("« UNIT » YEAR", drop),
        ("YEAR", retag("PERIOD")),
        ("PART PERIOD", _part),
        ("BETWEEN PERIOD CONJUNCTION PERIOD | WHEN? PERIOD TO PERIOD | (WHEN | TO) PERIOD", _span),
        ("WHEN? MONTH", _months),
        ("« WHEN » DATES", drop),
        ("(PERIOD | DATES) ((CONJUNCTION | COMMA) (PERIOD | DATES))+", _any_of),
        ("« TAKEN? PREPOSITION? TAKEN? » (PERIOD | DATES)", drop),
        (f"TAKEN PREPOSITION? « NUMBER » {END}", not_a_date),
        ("TAKEN", drop),  # as in `taken at night`
        ("PERIOD | DATES", retag("FACT")),
    )


def _period(run: list[Token], year: int, month: int | None = None, day: int | None = None) -> Token:
    try:
        start = date(year, 1 if month is None else month, 1 if day is None else day)
        end = start + DAY if day else month_start(year, (month or 12) + 1)
    except (ValueError, OverflowError):
        not_a_date(run)
    if start.year not in YEARS:
        not_a_date(run)
    return spanning(run, "PERIOD", Taken(start, end))


def _year(run: list[Token]) -> list[Token]:
    if len(run[0].text) == 4 and run[0].value in YEARS:
        return [_period(run, int(run[0].value)).retagged("YEAR")]
    return run


def _in_full(year: int, today: date) -> int:
    """Two digits stand for the latest year that ends in them."""
    return year if year > 99 else today.year - (today.year - year) % 100


def _written_date(token: Token, today: date) -> Token:
    """`2019-06-25`, `20190625`, `06/2019`, `'19`, and `25/6/2019` where it can be only one day."""
    parts = re.findall(r"^\d{4}(?=\d{4}$)|(?<=\d{4})\d\d|\d+", token.text)
    numbers = list(map(int, parts))
    if len(parts) == 1:
        return _period([token], _in_full(numbers[0], today)).retagged("YEAR")
    if len(parts[0]) == 4:
        return _period([token], *numbers)
    year, *rest = _in_full(numbers[-1], today), *sorted(numbers[:-1])
    if len(set(rest)) > 1 and rest[1] <= 12:
        first, second = numbers[:2]
        raise token.error(
            f"“{token.text}” could be either of two days. Write it with its year first.",
            f"{year}-{second:02}-{first:02}",
            f"{year}-{first:02}-{second:02}",
        )
    return _period([token], year, *rest)


def _decade(token: Token, today: date) -> Token:
    year = _in_full(int(token.text.strip("'sS")), today)
    return replace(token, tag="PERIOD", value=Taken(date(year, 1, 1), date(year + 10, 1, 1)))


def _spoken_date(run: list[Token]) -> list[Token]:
    parts = {token.tag: token.value for token in run}
    day = int(min(parts["NUMBER"], 99)) if "NUMBER" in parts else None
    return [_period(run, parts["YEAR"].start.year, int(parts["MONTH"].value), day)]


def _part(run: list[Token]) -> list[Token]:
    """`early`, `mid` and `late` are thirds, cut between months if the period has several."""
    third, period = int(run[0].value.value), run[1].value
    days = (period.end - period.start).days
    cuts = [period.start + DAY * (days * i // 3) for i in (third, third + 1)]
    if days > 80:
        cuts = [(cut + DAY * 15).replace(day=1) for cut in cuts]
    return [spanning(run, "PERIOD", Taken(*cuts) if days > 2 else period)]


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
    return [spanning(run, "PERIOD" if word == "in" else "DATES", meanings[word])]


def _any_of(run: list[Token]) -> list[Token]:
    """`2019 and 2020` is either, since no photo is both; `after 2018 and before 2021` is both."""
    dates = [token.value for token in run[::2]]
    periods = all(token.tag == "PERIOD" for token in run[::2])
    if periods or all(isinstance(taken, Taken) and taken.month for taken in dates):
        return [spanning(run, "DATES", join(Or, dates))]
    return run


def _months(run: list[Token]) -> list[Token]:
    months = [int(token.value.value) for token in run if token.tag == "MONTH"]
    return [spanning(run, "DATES", _each_year(months[0], months[-1]))]


def _each_year(first: int, last: int) -> Taken | Or[Taken]:
    months = [Taken(month=(first + i - 1) % 12 + 1) for i in range((last - first) % 12 + 1)]
    return Or(tuple(months)) if months[1:] else months[0]

"""Today is Wednesday 13 March 2024."""

from datetime import date

from ontology.tree import Taken
from tests.ontology.tables import table


def test_a_period_runs_up_to_the_day_after_its_last(ontology):
    assert ontology.read("June 2019").tree == Taken(date(2019, 6, 1), date(2019, 7, 1))
    assert ontology.read("after 2019").tree == Taken(start=date(2020, 1, 1))


@table(
    "text, meaning",
    """
    2019 → in 2019
    year:2019 → in 2019
    2015-2018 → from 2015 to 2018
    between 2015 and 2018 → from 2015 to 2018
    until 2019 → before 2020
    after June 2019 → since July 2019
    from june to august 2019 → from June 2019 to August 2019
    in June → in June
    Friday 5th of June 2020 → on 2020-06-05
    june 5, 2020 → on 2020-06-05
    25/12/2020 → on 2020-12-25
    12/25/20 → on 2020-12-25
    2019:06:25 → on 2019-06-25
    20190625 → on 2019-06-25
    06/2019 → in June 2019
    the 90s → from 1990 to 1999
    early 2020 → from January 2020 to April 2020
    summer '19 → from June 2019 to August 2019
    winter 2019 → from December 2019 to February 2020
    last summer → from June 2023 to August 2023
    last spring → from March 2023 to May 2023
    this spring → from March 2024 to May 2024
    last christmas → from 2023-12-24 to 2023-12-26
    christmas last year → from 2023-12-24 to 2023-12-26
    summer holidays 2018 → from June 2018 to August 2018
    since june → since June 2023
    4th of July → on 2023-07-04
    29 February → on 2024-02-29
    yesterday → on 2024-03-12
    this morning → on 2024-03-13
    on Friday → on 2024-03-08
    last Wednesday → on 2024-03-06
    last weekend → from 2024-03-09 to 2024-03-10
    last week → from 2024-03-04 to 2024-03-10
    last month → in February 2024
    the past week → from 2024-03-06 to 2024-03-13
    the last 30 days → from 2024-02-12 to 2024-03-13
    two years ago → in 2022
    a few years ago → from 2020 to 2022
    2019 and 2020 → in 2019 or taken in 2020
    june and july → in June or taken in July
    after 2018 and before 2021 → since 2019 and taken before 2021
    """,
)
def test_words_about_time(reading, text, meaning):
    assert reading(text) == f"taken {meaning}"


@table(
    "text, meaning",
    """
    in june 2 dogs → taken in June and exactly 2 dogs
    may I see dogs → dog
    taken at night → night
    christmas tree → trees and prefer:"christmas tree"
    5 year old → about:"5 year old"
    """,
)
def test_the_same_words_about_something_else(reading, text, meaning):
    assert reading(text) == meaning


def test_a_year_that_was_guessed_is_noted(notes):
    assert notes("June 5") == "Read “June 5” as 5 June 2023."

from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.patients.dates import AmbiguousDatesError, as_date, find_dates, read_dates


def read(cells, order=None):
    days, causes = read_dates("date", np.array(cells, dtype=object), order)
    return [
        cause or (as_date(d) if d == d else None) for d, cause in zip(days, causes, strict=True)
    ]


@pytest.mark.parametrize(
    "cell",
    [
        *("2023-03-05", "2023/3/5", "2023.03.05", "20230305", "2023-03-05T14:30:00Z", "2023 Mar 5"),
        *("5 Mar 2023", "05-Mar-23", "05MAR2023", "5th March 2023", "March 5th, 2023"),
        *(" Mar. 5 2023 2:30 PM ", 20230305.0, "44990", 44990.25),
        *(datetime(2023, 3, 5, 23, 59), date(2023, 3, 5), pd.Timestamp("2023-03-05")),
    ],
)
def test_spellings_that_need_no_order(cell):
    assert read([cell]) == [date(2023, 3, 5)]


@settings(derandomize=True, deadline=None)
@given(st.dates(date(1969, 1, 1), date(2068, 12, 31)))
def test_reads_what_strftime_writes(day):
    forms = {"%d/%m/%Y": "day-first", "%d.%m.%y": "day-first", "%m-%d-%y": "month-first"}
    for form, order in (forms | dict.fromkeys(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y"])).items():
        assert read([day.strftime(form)], order) == [day]


def test_a_column_of_numpy_dates():
    days, causes = read_dates("date", pd.to_datetime(["1970-01-11", None]).to_numpy())
    assert days[0] == 10 and np.isnan(days[1]) and list(causes) == ["", ""]


def test_ambiguous_dates_are_never_guessed():
    with pytest.raises(AmbiguousDatesError, match="date: '03/04/2023' could have"):
        read(["2023-01-20", "03/04/2023"])
    assert read(["03/04/2023"], "day-first") == [date(2023, 4, 3)]
    assert read(["03/04/2023"], "month-first") == [date(2023, 3, 4)]
    assert read(["04/04/2023"]) == [date(2023, 4, 4)]


def test_one_clear_date_settles_the_column():
    assert read(["03/04/2023", "25/04/2023"])[0] == date(2023, 4, 3)
    assert read(["03/04/2023", "04/25/2023"])[0] == date(2023, 3, 4)


def test_a_sas_date_time():
    assert read(["04MAR2020:13:05:00"]) == [date(2020, 3, 4)]


def test_a_stated_order_that_the_column_contradicts_is_refused():
    with pytest.raises(AmbiguousDatesError, match="said to be month-first, but '25/04/2023'"):
        read(["03/04/2023", "25/04/2023"], "month-first")


def test_mixed_orders_are_refused_until_one_is_chosen():
    cells = ["25/04/2023", "04/26/2023"]
    with pytest.raises(AmbiguousDatesError, match="has the day first and '04/26/2023' the month"):
        read(cells)
    assert read(cells, "day-first")[1] == "'04/26/2023' is not in the calendar, read day-first"


@pytest.mark.parametrize("cell", ["2023-02-30", "March 2023", "2023", "4.5", "soon", "0023-01-01"])
def test_a_bad_date_rejects_its_row_only(cell):
    bad, good, empty = read([cell, "2023-01-01", "NA"])
    assert cell in bad and good == date(2023, 1, 1) and empty is None


def test_finds_dates_but_not_results_in_a_line():
    found = find_dates("PSA 4.20 (0.0-4.0) 05.03.2023 08:15, reported 6 Mar 2023")
    assert [match[0] for match in found] == ["05.03.2023 08:15", "6 Mar 2023"]

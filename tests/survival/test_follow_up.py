"""Follow-up as a duration or two dates, and the coding of its outcome."""

import numpy as np
import pandas as pd
import pytest
from lifelines import AalenJohansenFitter

from core.errors import InputError
from core.patients.table import Table
from core.survival.follow_up import Coding, read_follow_up
from core.survival.intake import ColumnChoices, prepare_training_data
from core.survival.outcomes import kaplan_meier


def read(coding=None, **columns):
    return read_follow_up(Table.of_frame(pd.DataFrame(columns)), coding or Coding())


def reasons(follow_up):
    return {
        int(row): f"{problem.name}: {text}"
        for problem in follow_up.problems
        for row, text in zip(problem.rows, problem.texts, strict=True)
    }


def test_two_dates_give_the_months_between_them():
    found = read(
        diagnosis_date=["01/02/2020", "01/02/2020", "01/02/2020", "", "01/02/2020"],
        last_contact_date=["25/03/2021", "01/02/2020", "31/01/2020", "01/02/2020", "01/02/2099"],
        event=[1, 0, 0, 0, 0],
    )
    days = (pd.Timestamp("2021-03-25") - pd.Timestamp("2020-02-01")).days
    assert found.outcomes.time[:2] * 30.4375 == pytest.approx([days, 0])
    assert reasons(found) == {
        2: "last_contact_date: it is before diagnosis_date",
        3: "diagnosis_date: a value is required",
        4: "last_contact_date: the date is in the future",
    }
    assert set(found.columns) == {"diagnosis_date", "last_contact_date", "event"}


def test_the_order_of_day_and_month_is_not_guessed():
    columns = {"start_date": ["01/02/2020"], "end_date": ["01/03/2020"], "event": [0]}
    with pytest.raises(InputError, match="day or the month first"):
        read(**columns)
    for order, days in (("day-first", 29), ("month-first", 1)):
        assert read(Coding(date_order=order), **columns).outcomes.time * 30.4375 == days


def test_a_date_of_death_is_not_passed_over():
    columns = {
        "start_date": ["2020-01-01"] * 3,
        "last_contact_date": ["2020-01-11", "", "2020-01-31"],
        "death_date": ["2020-01-21", "2020-01-06", ""],
        "event": [1, 1, 0],
    }
    for coding in (Coding(), Coding(event_date_column="death_date")):
        found = read(coding, **columns)
        assert found.outcomes.time * 30.4375 == pytest.approx([20, 5, 30]) and not found.problems
    told = read(
        Coding(end_column="last_contact_date"),
        **columns | {"death_date": ["2021-01-01"] * 2 + [""]},
    )
    assert told.outcomes.time[0] * 30.4375 == pytest.approx(10)
    assert "death_date is not read" in told.cautions[0]
    with pytest.raises(InputError, match="death_date: say whether"):
        read(**columns | {"event": [0, 0, 1]})


@pytest.mark.parametrize(
    ("name", "values", "coding"),
    [
        ("status", [1, 2, 2], Coding()),
        ("status", [1, 1, 1], Coding()),
        ("vital_status", [0, 1, 1], Coding()),
        ("status", [1, 2, 2], Coding(event_values=("1", "2"))),
        ("status", [1, 2, 2], Coding(event_values=("1",), censored_values=("0",))),
        ("status", [1, 2, 2], Coding(competing_values=("2",))),
        ("status", [1, 2, 2], Coding(event_values=("2",), competing_values=("2",))),
    ],
)
def test_a_coding_that_could_be_misread_is_refused(name, values, coding):
    with pytest.raises(InputError, match=f"{name}: "):
        read(coding, time_months=[1, 2, 3], **{name: values})


def test_one_for_death_and_two_for_life_is_obeyed_but_questioned():
    found = read(Coding(event_values=("1",)), time_months=[1, 2], status=[1, 2])
    assert found.outcomes.event.tolist() == [True, False]
    assert "usually have 1 for alive" in found.cautions[0]


def test_a_competing_event_comes_from_a_value_or_a_column():
    coding = Coding(None, None, "state", ("cancer",), ("dead",), ("well",), ("9",))
    by_value = read(coding, time_months=[1, 2, 3, 4], state=["Cancer", "dead", "well", "9"])
    by_column = read(time_months=[1, 2, 3, 4], event=[1, 0, 0, 0], competing_event=[1, 1, 0, 7])
    for found in (by_value, by_column):
        assert found.outcomes.event.tolist() == [True, False, False, False]
        assert found.competing.tolist() == [False, True, False, False]
        assert list(reasons(found)) == [3]


def test_training_learns_the_risk_that_allows_for_death():
    rng = np.random.default_rng(0)
    ends = rng.exponential([[100], [60], [120]], (3, 10_000))
    time, state = ends.min(axis=0), np.array([1, 2, 0])[ends.argmin(axis=0)]
    frame = pd.DataFrame(
        {
            "marker": rng.normal(size=len(time)).round(1),
            "time_months": time,
            "event": (state == 1) * 1,
            "competing_event": (state == 2) * 1,
        }
    )
    cohort = prepare_training_data(Table.of_frame(frame), [], Coding(), ColumnChoices()).cohort
    assert [field.name for field in cohort.inputs] == ["marker"]
    fitted = AalenJohansenFitter(calculate_variance=False).fit(time, state, 1)
    learned = 1 - kaplan_meier(cohort.outcomes, np.array([60.0])).survival[0]
    assert learned == pytest.approx(fitted.predict(60), abs=0.005)

"""The analyst's questions about follow-up give the coding that the command line would."""

from streamlit.testing.v1 import AppTest

FORM = """
import streamlit as st
from core.errors import InputError
from core.survival.follow_up import read_follow_up
from core.tools.layout import Layout
from core.workflows.catalogue import load_model
from core.workflows.files.dataset import open_file
from core.workflows.files.suggest import suggest_mapping
from pages.widgets.analyst.draft import Draft
from pages.widgets.analyst.follow_up import ask_follow_up

card = load_model("lung").card
opened = open_file(card, "a.csv", st.session_state.file.encode())
suggested = suggest_mapping(card, opened.table)
draft = st.session_state.setdefault("draft", Draft(opened, suggested, set()))
try:
    coding = ask_follow_up(Layout(), draft, opened.table, "diagnosis")
    st.session_state.found = read_follow_up(opened.table, coding)
except InputError as error:
    st.error(error)
"""


def form(file):
    page = AppTest.from_string(FORM, default_timeout=60)
    page.session_state.file = file
    assert not page.run().exception
    return page


def answer(page, kind, label, value):
    [widget] = [each for each in getattr(page, kind) if label in each.label]
    assert not widget.set_value(value).run().exception


def read(page, unit=1.0):
    assert not page.error
    outcomes = page.session_state.found.outcomes
    return (outcomes.time * unit).round(3).tolist(), outcomes.event.tolist()


def test_two_durations_are_suggested_and_one_can_be_declined():
    page = form(
        "age,vital_status,days_to_death,days_to_last_follow_up\n60,Dead,50,20\n61,Alive,,30\n"
    )
    assert read(page, 30.4375) == ([50, 30], [True, False])
    answer(page, "selectbox", "if kept apart", None)
    assert read(page, 30.4375) == ([20, 30], [True, False])


def test_a_date_of_death_alone_needs_only_the_closing_date():
    page = form("age,diagnosis_date,death_date\n60,2020-01-01,2020-01-11\n61,2020-01-01,\n")
    assert page.error[0].value == "Choose the last date."
    answer(page, "text_input", "up to which", "2020-01-31")
    assert read(page, 30.4375) == ([10, 30], [True, False])


def test_completed_months_and_several_kinds_of_death():
    page = form("age,time_months,status\n60,0,Dead: cancer\n61,4,Dead: other\n62,9,Moved\n")
    assert "Say what 'Moved'" in page.error[0].value
    answer(page, "radio", "Moved", "censored")
    answer(page, "checkbox", "completed months", True)
    assert read(page) == ([0.5, 4.5, 9.5], [True, True, False])

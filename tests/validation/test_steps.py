from streamlit.testing.v1 import AppTest

from core.patients.table import Table
from core.survival.follow_up import Coding
from core.workflows.catalogue import load_model
from core.workflows.files.dataset import Dataset
from tests.validation.cohorts import site_file


def page():
    import streamlit as st

    from pages.widgets.analyst.recalibrate import recalibrate_step
    from pages.widgets.analyst.validate import validate_step

    validate_step(st.session_state.model, st.session_state.dataset)
    recalibrate_step(st.session_state.model, st.session_state.dataset)


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def reports(app):
    return len(app.get("download_button"))


def test_results_last_until_the_file_or_model_changes_and_saving_is_asked_for():
    table, app = Table.of_frame(site_file("lung", "resected")), AppTest.from_function(page)
    app.default_timeout = 60
    app.session_state.model = load_model("lung")
    app.session_state.dataset = Dataset("a.csv", table, Coding(), "a")
    press(app.run(), "Validate")
    press(app, "Recalibrate")
    assert reports(app.run()) == 2 and load_model("lung").card.name == "resected"
    press(app, "Save as")
    press(app, "Activate")
    assert load_model("lung").card.name == "resected-local"
    app.session_state.dataset = Dataset("b.csv", table, Coding(), "b")
    assert reports(app.run()) == 0
    press(app, "Validate")
    press(app, "Recalibrate")
    assert reports(app) == 1 and "already exists" in app.error[0].value
    app.session_state.model = load_model("lung")
    assert reports(app.run()) == 0

"""A tool's page: the form on the left, the answer on the right, and the method one click below."""

import streamlit as st

from core.models.explanation import NetworkPredictor
from core.models.model import Model
from core.reports.about import about_panel
from core.reports.panel import result_panel
from core.tools.tool import find_tool
from core.workflows.catalogue import network_file, usable_models
from core.workflows.consult import Consultation, consult

from . import session
from .components import moved_controls, show_document, show_result
from .form import patient_form
from .text import plain


def consultation_page(tool: str) -> None:
    left, right = st.columns([1, 2.9], gap="medium")
    with left, st.container(key="patient-form", gap="xsmall"):
        st.title(find_tool(tool).title)
        model = _choose_model(tool)
        st.caption(f"**For:** {plain(model.card.audience)}")
        entered = patient_form(model.card)
    with right:
        answer = consult(model, entered.values, entered.survived)
        key, serial = f"result-{tool}", session.serial_of((tool, model, entered))
        panel = result_panel(model.card, answer, entered.values, moved_controls(key, serial))
        show_result(key, panel | {"serial": serial, "typed": entered.typed})
        about = st.expander("About this model", key=f"about-{tool}", on_change="rerun")
        if about.open:
            with about:
                _about(answer.model if isinstance(answer, Consultation) else model)


def _about(model: Model) -> None:
    card = model.card
    show_document(f"card-{card.tool}", about_panel(card))
    if isinstance(model.predictor, NetworkPredictor):
        st.download_button(
            "Download the network (BIF)",
            lambda: network_file(model),
            f"{card.tool}-{card.name}.bif",
            help="For bnlearn, GeNIe, pgmpy and pyAgrum.",
            on_click="ignore",
        )


def _choose_model(tool: str) -> Model:
    usable, errors = usable_models(tool)
    models = {model.card.name: model for model in usable}
    key = f"model-{tool}"
    if st.session_state.get(key) not in models:
        chosen = session.chosen_model(tool)
        st.session_state[key] = chosen if chosen in models else next(iter(models))
    name = st.selectbox("Model", list(models), format_func=lambda n: models[n].card.title, key=key)
    session.choose_model(tool, name)
    if errors:
        st.warning(plain(" ".join(errors)))
    return models[name]

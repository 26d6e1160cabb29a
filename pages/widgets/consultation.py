"""A tool's page: the form on the left, the answer on the right, and the method one click below."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.models.explanation import NetworkPredictor
from core.models.model import Model
from core.reports.about import about_panel
from core.reports.controls import Payload
from core.reports.survival_panel import no_figure_panel, survival_panel
from core.tools.tool import find_tool
from core.workflows.catalogue import load_model, network_file, usable_models
from core.workflows.consult import Consultation, consult

from . import session
from .components import moved_controls, show_document, show_result
from .form import Entered, Form
from .text import plain

Panel = Callable[[Consultation, Mapping[str, object], Mapping[str, int]], Payload]


# As a fragment, a change of the form does not run the navigation again.
@st.fragment
def consultation_page(tool: str, panel: Panel = survival_panel, conditional: bool = True) -> None:
    with form_column(tool) as (model, form, right):
        form.fields(model.card.inputs)
        if conditional:
            form.survived()
        # The other model's figure stands beside this one's, or takes its place.
        if model.card.counterpart:
            other = load_model(tool, model.card.counterpart).card
            asked = {field.name for field in model.card.inputs}
            extra = [field for field in other.inputs if field.name not in asked]
            form.fields(extra, heading=f"Only for “{other.title}”")
    entered = form.entered
    with result_column(right, model, entered) as (show, moved):
        answer = consult(model, entered.values, entered.survived)
        if isinstance(answer, Consultation):
            show(panel(answer, entered.values, moved), answer.model)
        else:
            show(no_figure_panel(model.card, answer), model)


@contextmanager
def form_column(tool: str) -> Iterator[tuple[Model, Form, DeltaGenerator]]:
    """The chosen model, a form to add its fields to, and the column for the result."""
    left, right = st.columns([1, 2.9], gap="medium")
    with left, st.container(key="patient-form", gap="xsmall"):
        st.title(find_tool(tool).title)
        model = _choose_model(tool)
        st.caption(f"**For:** {plain(model.card.audience)}")
        form = Form(model.card)
        form.examples()
        yield model, form, right


@contextmanager
def result_column(
    column: DeltaGenerator, chosen: Model, entered: Entered, *settings: object
) -> Iterator[tuple[Callable[[Payload, Model], None], dict[str, int]]]:
    """A function that shows a panel and the model that gave it, and where the controls stand."""
    tool = chosen.card.tool
    key, serial = f"result-{tool}", session.serial_of((chosen, entered, settings))

    def show(panel: Payload, leading: Model) -> None:
        show_result(key, serial, entered.typed, panel)
        about = st.expander("About this model", key=f"about-{tool}", on_change="rerun")
        if about.open:
            with about:
                _about(leading)

    with column:
        yield show, moved_controls(key, serial)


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

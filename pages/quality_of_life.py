from collections.abc import Mapping

import streamlit as st

from core.models.model import Model
from core.reports.controls import Payload
from core.reports.quality_of_life.panel import quality_panel
from core.tools.quality_of_life.bedside.networks import ScoreNetworks
from pages.widgets.consultation import form_column, result_column
from pages.widgets.epic_form import baseline_fields
from pages.widgets.text import plain


@st.fragment
def page() -> None:
    with form_column("quality-of-life") as (model, form, right):
        baseline_fields(form, model)

    outcomes = model.card.outcomes
    if isinstance(model.predictor, ScoreNetworks) and len(outcomes) > 1:
        with right:
            st.segmented_control(
                "Score to show",
                range(len(outcomes)),
                format_func=lambda place: plain(outcomes[place].label),
                required=True,
                label_visibility="collapsed",
                **form.setting("score shown", "outcome", 0, range(len(outcomes))),
            )

    def answer(moved: Mapping[str, int]) -> tuple[Payload, Model]:
        shown = form.entered.settings.get("outcome", 0)
        return quality_panel(model, form.entered.values, shown, moved), model

    result_column(right, model, form, answer)


page()

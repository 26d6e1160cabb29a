import streamlit as st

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

    result_column(right, model, form)


page()

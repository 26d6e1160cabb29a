from collections.abc import Mapping

import streamlit as st

from core.errors import InputError
from core.models.model import Model
from core.reports.controls import Payload
from core.reports.nmcrpc.advice import advise, usual_smallest_gain
from core.reports.nmcrpc.panel import treatment_panel
from core.reports.survival_panel import error_panel
from core.tools.nmcrpc.bedside.inputs import PSA, PSADT
from pages.widgets.consultation import form_column, result_column
from pages.widgets.psa_history import history_field


@st.fragment
def page() -> None:
    with form_column("nmcrpc") as (model, form, right):
        history = history_field(form)
        worked_out = history.supplies & {PSA.name, PSADT.name}
        form.fields([field for field in model.card.inputs if field.name not in worked_out])
        st.slider(
            "Smallest gain worth treating (men in 100)",
            0,
            50,
            help="How many more men in 100 must stay alive without metastasis for the side effects "
            "and cost to be worth it.",
            **form.setting(
                "smallest gain", "gain", round(100 * usual_smallest_gain(model)), range(51)
            ),
        )

    def answer(moved: Mapping[str, int]) -> tuple[Payload, Model]:
        gain = form.entered.settings["gain"] / 100
        try:
            if history.error:
                raise history.error
            advice = advise(model, form.entered.values, history.table, gain, history.order)
            return treatment_panel(model, advice, gain, moved), model
        except InputError as error:
            return error_panel(str(error)), model

    result_column(right, model, form, answer)


page()

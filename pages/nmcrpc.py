import streamlit as st

from core.tools.nmcrpc.bedside.adviser import usual_smallest_gain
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

    result_column(right, model, form, history)


page()

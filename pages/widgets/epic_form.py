"""The quality-of-life form: treatment, five scores or 26 answers, and a model's other inputs."""

import streamlit as st

from core.models.model import Model
from core.patients.inputs import Input
from core.tools.quality_of_life.bedside.epic import DOMAINS, ITEMS
from core.tools.quality_of_life.bedside.inputs import CODING, ERECTION_AIDS, TREATMENT
from core.tools.quality_of_life.bedside.published import Published

from .form import Form

_SCORES, _ANSWERS = "5 scores", "26 answers"
_STARTING_GROUP = ("q1", "q3", "q9", ERECTION_AIDS.name)


def baseline_fields(form: Form, model: Model) -> None:
    card = model.card
    if CODING.name not in card.auxiliary:
        form.fields(card.inputs)
        return
    fields: dict[str, Input] = {field.name: field for field in card.inputs}
    fields |= {name: item.on_form for name, item in ITEMS.items()}
    form.entered.values[CODING.name] = "standard"
    form.fields([fields[TREATMENT.name]] if TREATMENT.name in fields else [])
    entry = st.segmented_control(
        "EPIC-26 before treatment",
        [_SCORES, _ANSWERS],
        required=True,
        width="stretch",
        help="Copy the answers from the official form. The labels here are only reminders.",
        **form.bound("entry", "entry", _SCORES, [_SCORES, _ANSWERS]),
    )
    form.fields([fields[name] for name in (DOMAINS if entry == _SCORES else ITEMS)])
    if isinstance(model.predictor, Published):
        heading, wanted = "To find men like him", list(_STARTING_GROUP)
    else:
        heading = "What else this model uses"
        wanted = [f.name for f in card.inputs if f.name not in (*card.auxiliary, *DOMAINS)]
    form.fields([fields[name] for name in wanted if name not in form.entered.values], heading)

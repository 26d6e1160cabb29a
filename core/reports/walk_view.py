"""What a step of a guided walk shows: its what-if, or one of the model's studies."""

from ..consultation.answer import restriction_of
from ..models.card import Card
from ..models.what_if import positions_of
from ..patients.inputs import NumberInput
from ..tools.walk import Step
from .panel import Payload
from .study_figures import study_figure
from .templating import render


def moved_by(step: Step, card: Card) -> dict[str, int]:
    """The position of each control that the step moves."""
    moved = {}
    for field in card.inputs:
        if field.name in step.what_if:
            own = (
                field.read(str(step.patient.values[field.name]))
                if isinstance(field, NumberInput)
                else 0
            )
            wanted = field.read(str(step.what_if[field.name]))
            moved[field.name] = positions_of(field, own).tolist().index(wanted)
    return moved


def study_panel(card: Card, title: str, measure: str | None = None) -> Payload:
    study = next(each for each in card.studies if each.title.startswith(title))
    assert study.chart
    chart = study_figure(card, study, study.chart)
    chart["layout"] |= {"height": 460, "font": chart["layout"]["font"] | {"size": 18}}
    if measure:
        chart["layout"]["xaxis" if study.chart.kind == "dots" else "yaxis"]["title"]["text"] = (
            measure
        )
    chart["layout"]["meta"]["heading"] = study.title
    html = render("walk_study.html", card=card, study=study, restriction=restriction_of(card))
    return {"html": html, "figures": {"study": chart}}

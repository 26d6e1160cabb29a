import pytest

from core.reports.breast_onset.panel import onset_panel
from core.reports.nmcrpc.advice import advise
from core.reports.nmcrpc.panel import treatment_panel
from core.reports.quality_of_life.panel import quality_panel
from core.reports.snapshot import snapshot_of
from core.reports.survival_panel import survival_panel
from core.tools.nmcrpc.bedside.history_text import read_history
from core.workflows.catalogue import load_model
from core.workflows.consult import consult
from pages.widgets.session import as_entered

SEXUAL = 3


@pytest.fixture
def panel_for():
    """A page's panel for these values: by default, for the model's first example."""

    def panel_for(tool, name=None, values=None, moved=None, survived=0):
        model, moved = load_model(tool, name), moved or {}
        typed = as_entered(model.card.examples[0].values if values is None else values)
        if tool == "nmcrpc":
            history = read_history(typed.get("history", ""), model.card.inputs)
            advice = advise(model, typed, history.table if history.rows else None, 0.15)
            panel = treatment_panel(model, advice, 0.15, moved)
        elif tool == "quality-of-life":
            panel = quality_panel(model, typed | {"epic_coding": "standard"}, SEXUAL, moved)
        else:
            make = onset_panel if tool == "breast-onset" else survival_panel
            panel = make(consult(model, typed, survived), typed, moved)
        return panel | {"entered": typed}

    return panel_for


@pytest.fixture
def shown(panel_for):
    def shown(*given, **named):
        panel = panel_for(*given, **named)
        return snapshot_of(panel, panel["entered"])

    return shown

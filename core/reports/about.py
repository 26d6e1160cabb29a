""" "About this model", made from the card."""

from typing import Any

from ..models.card import Card
from .templating import render
from .validation_figures import calibration_figure, decision_figure, roc_figure


def about_panel(card: Card) -> dict[str, Any]:
    """The HTML, and a figure for each of its `data-figure` places."""
    drawn = [*card.validation[:1], *(v for v in card.validation if v.is_comparator)][:2]
    makers = {"calibration": calibration_figure, "roc": roc_figure, "decision": decision_figure}
    return {
        "html": render("about.html", card=card, drawn=drawn),
        "figures": {name: make(card, drawn) for name, make in makers.items()} if drawn else {},
    }


def about_text(card: Card) -> str:
    return render("about.txt", card=card)

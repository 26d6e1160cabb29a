"""The other model's figure, in words for the patient."""

from collections.abc import Callable

from ..consultation import words
from ..models.card import Card
from ..workflows.consult import Consultation, NoFigure

Other = tuple[Card, Consultation | NoFigure] | None


def second_figure(own: Consultation, other: Other, count: Callable[[float], str]) -> list[str]:
    """Nothing, if it has no figure for the same time or is not for patient care.

    Why it gives none is said, since that may be a contradiction that the first model cannot see.
    """
    card, answer = other or (own.card, None)
    if isinstance(answer, NoFigure):
        causes = [f"{field.label}: {cause}." for field, cause in answer.problems]
        why = " ".join([answer.withheld or "", *causes]).strip()
        return [f"A second model ({card.title}) gives no figure. {why}"] if why else []
    if card.restriction or answer is None:
        return []
    unknown = [words.in_sentence(field.label) for field in answer.unknown]
    gaps = f" Unknown to it, so {card.unknown_rule}: {words.listed(unknown)}." if unknown else ""
    when = words.duration(own.months[own.at], spelled=True)
    return [
        f"A second estimate at {when} is {count(chance)} ({card.title}, for "
        f"{card.population}, counting {words.in_sentence(card.endpoint)}).{gaps} The two come from "
        "different people and details, so ask your care team which fits you better."
        for chance in answer.curve[answer.months == own.months[own.at]]
    ]

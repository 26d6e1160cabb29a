"""The panel of the `published` quality-of-life model: three studies' counts, then his scores."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...models.card import Card
from ...patients.batch import Patients
from ...tools.quality_of_life.bedside.epic import DOMAINS, Domain
from ...tools.quality_of_life.bedside.evidence import Evidence, Share
from ...tools.quality_of_life.bedside.inputs import TREATMENT
from ...tools.quality_of_life.bedside.published import (
    EVERYONE,
    NO_EVIDENCE,
    RecalibratedChange,
    shifted,
    starting_groups,
)
from ..controls import Payload
from ..summary import Summary
from ..templating import render
from .figures import recovery_figure
from .summary import ANSWERS, GROUPS, after_surgery, published_summary


@dataclass(frozen=True)
class _Cell:
    text: str
    score: str = ""
    interval: str = ""
    source: str = ""

    @property
    def in_words(self) -> str:
        score = f"{self.score} ({self.interval})" if self.interval else self.score
        return ", ".join(filter(None, [score, self.text.rstrip("."), self.source]))


def _cell(evidence: Evidence, domain: Domain, treatment: str, patient: Patients) -> _Cell:
    change, baseline = evidence.change(domain.name, treatment), patient[domain.name]
    if change is None:
        return _Cell(NO_EVIDENCE)
    source = evidence.cite(change.source).short
    score, low, high = shifted(change, baseline)[:, 0]
    if change.points is not None and np.isnan(baseline[0]):
        return _Cell("Needs his score now.", source=source)
    if change.points is None or np.isnan(score):
        return _Cell(change.remark, source=source)
    # A recalibrated change depends on where he starts, so only his own two scores can tell.
    points = score - baseline[0] if isinstance(change, RecalibratedChange) else change.points
    if change.kind == "reference":
        text = "assumed unchanged, not measured"
    elif abs(points) < domain.important_difference:
        text = "about the same"
    else:
        text = f"noticeably {'worse' if points < 0 else 'better'}"
    return _Cell(text, f"{score:g}", "" if np.isnan(low) else f"{low:g} to {high:g}", source)


def _like_him(evidence: Evidence, series: str, answer: str, group: str) -> list[Share]:
    """His own group's figures, or everybody's where the study gives none for it."""
    of_group = evidence.where(series=series, answer=answer, group=group)
    return of_group or evidence.where(series=series, answer=answer, group=EVERYONE)


def published_panel(card: Card, evidence: Evidence, patient: Patients) -> Payload:
    continence, erections = starting_groups(patient)
    groups = {"pad_free": continence, "dry": continence, "firm_erections": erections}
    curves = {a: _like_him(evidence, "every visit", a, group) for a, group in groups.items()}
    groups["unaided_erections"] = erections
    treatments = {choice.value: choice.label for choice in TREATMENT.choices}
    code = patient[TREATMENT.name][0]
    chosen = None if np.isnan(code) else TREATMENT.choices[int(code)].value
    grid = {
        name: {each: _cell(evidence, domain, each, patient) for each in treatments}
        for name, domain in DOMAINS.items()
    }
    like_him = [_like_him(evidence, "paired", a, group)[0] for a, group in groups.items()]
    show = partial(
        render,
        card=card,
        evidence=evidence,
        answers=ANSWERS,
        groups=GROUPS,
        domains=DOMAINS,
        treatments=treatments,
        chosen=chosen,
        unsettled=[continence == EVERYONE, erections == EVERYONE],
        like_him=like_him,
        curves=curves,
        now={name: None if np.isnan(patient[name][0]) else patient[name][0] for name in DOMAINS},
        grid=grid,
    )
    recovery = recovery_figure(card, {ANSWERS[answer]: shares for answer, shares in curves.items()})

    def summary() -> Summary:
        scores = {
            f"{DOMAINS[name].label} score at one year": cells[chosen].in_words
            for name, cells in grid.items()
            if chosen
        }
        answer = show(
            "quality/published_answer.html", in_print=True, after_surgery=after_surgery(like_him)
        )
        return published_summary(card, evidence, patient, chosen, like_him, scores, answer)

    return {
        "parts": {"answer": show("quality/published.html", in_print=False)},
        "figures": {"recovery": recovery},
        "summary": summary,
    }

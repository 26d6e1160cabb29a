"""The quality-of-life results as they are printed and pinned."""

import numpy as np

from ...consultation import words
from ...models.card import Card
from ...patients.batch import Patients
from ...patients.inputs import Input
from ...tools.quality_of_life.bedside.epic import DOMAINS, ITEMS
from ...tools.quality_of_life.bedside.evidence import Evidence, Share
from ...tools.quality_of_life.bedside.inputs import CODING, TREATMENT
from ...tools.quality_of_life.bedside.outlook import Outlook
from ...tools.quality_of_life.bedside.published import EVERYONE
from ..figures import for_chart
from ..summary import Chart, Crowd, Labels, Summary

ANSWERS = {
    "pads": "Wore a pad every day",
    "firm_erections": "Had erections firm enough for intercourse",
    "bloody_stools": "Had bloody stools half the time or more",
    "pad_free": "Needed no pads",
    "dry": "Had no pads and no leaks",
    "unaided_erections": "Had them without tablets or a device",
    "daily_leaks": "Leaked every day",
}
GROUPS = {
    EVERYONE: "all men",
    "dry": "men who were dry before",
    "not dry": "men who leaked or wore pads before",
    "potent": "men with firm, unaided erections before",
    "not potent": "men without firm, unaided erections before",
}
_SURGERY = "prostatectomy"
_TREATMENTS = {choice.value: choice.label for choice in TREATMENT.choices}
_STUDIES = {"trial": "ProtecT", "cohort": "Dutch cohort"}
_HEADING = "Life a year after prostate cancer treatment"


def published_summary(
    card: Card,
    evidence: Evidence,
    patient: Patients,
    chosen: str | None,
    like_him: list[Share],
    scores: dict[str, str],
    answer: str,
) -> Summary:
    """`like_him` counts men who started as he does and had surgery. `scores` holds his expected
    scores under the chosen treatment, in words."""
    counts = [share for series in _STUDIES for share in evidence.where(series=series, month=12)]
    own = {_counted(share): share for share in counts if share.treatment == chosen}
    names = list(dict.fromkeys(map(_counted, counts)))
    if chosen:
        figures = {n: words.percent(own[n].chance) if n in own else "no figure" for n in names}
    else:
        figures = {
            name: words.pairs(
                {
                    _TREATMENTS[s.treatment]: words.percent(s.chance)
                    for s in counts
                    if _counted(s) == name
                }
            )
            for name in names
        }
    figures |= {
        f"{ANSWERS[share.answer]} (TrueNTH UK, surgery only)": (
            f"{words.percent(share.chance)} of {GROUPS[share.group]}"
            if chosen in (None, _SURGERY)
            else "no figure"
        )
        for share in like_him
    }
    trial = evidence.where(series="trial", month=12)
    plain = _plain(trial, list(own.values()), chosen)
    fitting = [
        after_surgery(like_him),
        f"That is from TrueNTH UK: {evidence.cite('truenth').population}",
    ]
    # They lead only where they are about his treatment, and about men who started as he does.
    leads = chosen == _SURGERY and any(share.group != EVERYONE for share in like_him)
    return Summary(
        card,
        _without_coding(patient),
        [domain.field for name, domain in DOMAINS.items() if np.isnan(patient[name][0])],
        heading=_HEADING,
        plain=[*fitting, *plain] if leads else [plain[0], " ".join(fitting), *plain[1:]],
        crowds=[
            Crowd(
                _TREATMENTS[share.treatment],
                [(words.of_100(share.chance), words.in_sentence(ANSWERS[share.answer]))],
                "did not",
            )
            for share in trial
            if share.answer in ("pads", "firm_erections")
        ],
        chart=Chart(
            "",
            "Men in 100, at one year",
            names,
            {"": [own[n].percent if n in own else None for n in names]},
        ),
        figures=figures | scores,
        labels={name: item.answer for name, item in ITEMS.items()},
        answer=answer,
        before_pinning=None if chosen else "Choose a treatment to pin.",
    )


def _counted(share: Share) -> str:
    return f"{ANSWERS[share.answer]} ({_STUDIES[share.series]})"


def _without_coding(patient: Patients) -> Patients:
    """The form sets it, and the user never sees it."""
    return patient | {CODING.name: np.array([np.nan])}


def _happened(shares: list[Share]) -> str:
    return words.listed(
        [f"{words.how_many(s.chance)} {words.in_sentence(ANSWERS[s.answer])}" for s in shares]
    )


def after_surgery(like_him: list[Share]) -> str:
    counts = (
        f"of 100 {'men' if group == EVERYONE else GROUPS[group]}, "
        + _happened([share for share in like_him if share.group == group])
        for group in dict.fromkeys(share.group for share in like_him)
    )
    return f"A year after surgery, {'; '.join(counts)}."


def _plain(trial: list[Share], own: list[Share], chosen: str | None) -> list[str]:
    treatment = words.in_sentence(_TREATMENTS[chosen]) if chosen else ""
    if in_trial := [share for share in own if share.series == "trial"]:
        lead = f"Of 100 men offered {treatment} in a trial, however they started, a year later "
        lead += f"{_happened(in_trial)}."
    elif own:
        lead = (
            f"Of 100 Dutch men who had {treatment}, {_happened(own)} a year after diagnosis. The "
            "pictures below are for other treatments."
        )
    else:
        lead = "The treatments differ in their side effects."
    bowel = [
        f"{words.how_many(share.chance)} with {words.in_sentence(_TREATMENTS[share.treatment])}"
        for share in trial
        if share.answer == "bloody_stools"
    ]
    return [
        lead,
        "Each picture shows 100 men, a year after they joined a large UK trial called ProtecT. "
        "They are all the men offered that treatment, including those who had the problem before, "
        "so the pictures do not allow for how you are now.",
        f"Bloody stools half the time or more, in 100 men: {words.listed(bowel)}.",
    ]


def trained_summary(
    outlook: Outlook, arms: dict[int, str], unknown: list[Input], labels: Labels
) -> Summary:
    """`arms` names the rows of `outlook.arms` that the page shows."""
    card, band, outcome, at = outlook.card, outlook.arms, outlook.outcome, outlook.at
    low, high = band.low, band.high
    assert low is not None and high is not None

    def score(row: int, place: int) -> str:
        middle, least, most = (words.whole(each[row, place]) for each in (band.values, low, high))
        return f"{middle} ({least} to {most})"

    treatment = outlook.networks.treatment
    code = outlook.patient[treatment.name][0] if treatment else np.nan
    given = "" if np.isnan(code) else f" with {words.in_sentence(arms[int(code) + 1])}"
    when = f" after {words.duration(outcome.month, True)}" if outcome.month else " later on"
    side, better = ("above", "higher") if outcome.higher_is_better else ("below", "lower")
    now, good = outlook.baseline(outcome), f"{side} {outlook.beliefs.explained.cut_off:g}"
    assumed = outlook.networks.structure.unsupported.get(outcome.name, ())
    marks = {
        row: " (its effect is only assumed)"
        for row, choice in enumerate(treatment.choices if treatment else (), 1)
        if choice.value in assumed
    }
    others = [f"{name} {words.whole(band.values[row, at])}" for row, name in arms.items() if row]
    return Summary(
        card,
        _without_coding(outlook.patient),
        unknown,
        heading="How you may be after treatment",
        plain=[
            f"{outcome.label}: people like you{given} scored about "
            f"{words.whole(band.values[0, at])}{when}.",
            f"The score runs from {outcome.minimum:g} to {outcome.maximum:g}, "
            f"and {better} is better. "
            + ("" if now is None else f"Yours is {words.whole(now)} now. ")
            + f"Of 10 people like you, 8 would score from {words.whole(low[0, at])} to "
            f"{words.whole(high[0, at])}. This comes from {card.population}.",
            *(
                [
                    f"The score with each treatment: {words.listed(others)}. Different people "
                    "chose each one, which may explain some of the difference."
                ]
                if others
                else []
            ),
        ],
        crowds=[
            Crowd(
                f"100 people like you{when}",
                [(words.of_100(outlook.chances[0]), f"had a good score ({good})")],
                "did not",
            )
        ],
        chart=Chart(
            "",
            f"{outcome.label}: score",
            list(arms.values()),
            {"": for_chart(band.values[list(arms), at])},
        ),
        figures={
            f"{name}{marks.get(row, '')}: {words.in_sentence(outcome.label)} score, and chance of "
            "a good one": f"{score(row, at)}, {words.percent(outlook.chances[row])}"
            for row, name in arms.items()
        }
        | {
            f"{each.label} score expected{given}": score(0, place)
            for place, each in enumerate(card.outcomes)
            if place != at
        },
        labels=labels,
    )

"""The choice between ADT alone and intensified treatment, as it is printed and pinned."""

import numpy as np

from ...consultation import words
from ...models.card import Card
from ...tools.nmcrpc.bedside.inputs import PSADT, SCREENING
from ...tools.nmcrpc.bedside.treatments import ADT, INTENSIFIED
from ..figures import as_percent
from ..summary import Chart, Crowd, Summary
from .advice import Advice
from .figures import Visit

_SIDE_EFFECTS = (
    "The added drug can have side effects, such as tiredness, high blood pressure, a rash or "
    "falls. They differ from drug to drug, and these figures do not count them."
)


def treatment_summary(
    card: Card, advice: Advice, visits: list[Visit], rows: list[int], smallest_gain: float
) -> Summary:
    benefit, curves = advice.benefit, advice.curves
    assert benefit and curves
    alone, treated = curves.arms[ADT].values[0], curves.arms[INTENSIFIED].values[0]
    without, with_drug = words.of_100(benefit.adt), words.of_100(benefit.intensified)
    when, gain = words.duration(benefit.months, spelled=True), with_drug - without
    spread = ""
    if benefit.interval:
        spread = " The true difference is likely to be {:.0f} to {:.0f}.".format(
            *(100 * end for end in benefit.interval)
        )
    also_entered = {"Smallest gain worth treating": f"{100 * smallest_gain:g} in 100"}
    if visits:
        results = (
            f"{'<' * v.undetectable}{v.psa:g} on {v.date.day} {v.date:%b %Y}" for v in visits
        )
        also_entered = {"PSA history (ng/mL)": ", ".join(results)} | also_entered
    if advice.doubling and advice.doubling.months:
        also_entered.setdefault(PSADT.label, PSADT.describe(advice.doubling.months))
    screening = {field.name for field in SCREENING}
    return Summary(
        card,
        advice.patient,
        [f for f in card.inputs if f.name not in screening and np.isnan(advice.patient[f.name][0])],
        heading="Adding a drug to your hormone therapy",
        plain=[
            f"Of 100 men like you, {words.how_many(benefit.adt)} would be alive with no spread of "
            f"the cancer after {when} on hormone therapy alone. With an added drug, it would be "
            f"{words.how_many(benefit.intensified)}.",
            f"That is {words.difference(gain)}.{spread} This comes from {card.population}. "
            "“Spread” means cancer that shows on a scan in another part of the body.",
            _SIDE_EFFECTS,
        ],
        crowds=[
            Crowd(
                f"100 men like you, after {when}",
                [
                    (min(without, with_drug), "are alive with no spread, whichever they choose"),
                    (
                        abs(gain),
                        f"more are, but only {'with' if gain >= 0 else 'without'} the drug",
                    ),
                ],
                "have had spread or have died, whichever they choose",
            )
        ],
        chart=Chart(
            f"Months from {card.time_origin}",
            "Alive without metastasis (%)",
            curves.months.tolist(),
            {"ADT alone": as_percent(alone), "Intensified": as_percent(treated)},
        ),
        figures={
            f"At {words.duration(curves.months[row])}: ADT alone, intensified": (
                f"{words.percent(alone[row])}, {words.percent(treated[row])}"
            )
            for row in rows
        },
        also_entered=also_entered,
    )

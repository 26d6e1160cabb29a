"""How each shipped model is built. Neither needs a file of patients."""

from pathlib import Path

from ....models.card import Card, Example, Source
from ....models.fit import Fit
from ....models.model import Arrays
from ....patients.table import Table
from ...public_data import shipped_recipe
from ...training import Request
from ..bedside.epic import DOMAINS
from ..bedside.evidence import Evidence
from ..bedside.inputs import ERECTION_AIDS, TREATMENT
from ..bedside.published import KIND
from ..descriptions import DEMO, EXAMPLES, PUBLISHED, SIDE_EFFECTS_ONLY
from .simulator import simulate, treatment_effects
from .training import train

_DEMO_NAME = "cb-dnn-demo"


def build_published(_: Path) -> tuple[Card, Arrays]:
    evidence = Evidence.read()
    sources = [Source(citation=f"{each.short}: {each.citation}") for each in evidence.sources]
    description = PUBLISHED.model_copy(update={"sources": [*sources, *PUBLISHED.sources]})
    return Fit(KIND, evidence).model(description, shipped_recipe(PUBLISHED.name))


def build_demo(_: Path) -> tuple[Card, Arrays]:
    trained = train(
        Request(PUBLISHED.tool, _DEMO_NAME, Table.of_frame(simulate()), is_simulated=True)
    )
    card, effects = trained.card, treatment_effects(Evidence.read())
    unsupported = {
        domain.outcome.name: [c.value for c in TREATMENT.choices if c.value not in effects[name]]
        for name, domain in DOMAINS.items()
    }
    # Typical values for the other variables. His answers stay unknown, so as to fit his scores.
    typical = {k: v for k, v in card.examples[0].values.items() if k not in PUBLISHED.auxiliary}
    examples = [
        Example(
            label=each.label,
            values=typical | {k: v for k, v in each.values.items() if k != ERECTION_AIDS.name},
        )
        for each in EXAMPLES
    ]
    changes = DEMO | {
        "structure": card.structure | {"unsupported": unsupported},
        "notices": [SIDE_EFFECTS_ONLY, *card.notices],
        "examples": examples,
        "recipe": shipped_recipe(_DEMO_NAME),
    }
    return card.model_copy(update=changes), trained.arrays


BUILDERS = {PUBLISHED.name: build_published, _DEMO_NAME: build_demo}

"""A saved CB-DNN model: for each outcome, a small neural network and a Bayesian network."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats
from ...models.card import Card, ScoreOutcome
from ...models.model import Arrays
from ...models.results import NO_ARM, Band, Scores
from ...network.model import Network
from ...patients.batch import Patients, count
from ...patients.inputs import ChoiceInput
from ...record import Record
from .beliefs import Beliefs, Explained
from .features import Features, completions
from .intervals import bounds

KIND = "cb-dnn"


class Structure(Record):
    treatment: str | None
    explained: list[Explained]
    # By outcome, the treatments whose simulated effect rests on no published figure.
    unsupported: dict[str, list[str]] = {}


@dataclass(frozen=True, eq=False)
class Layers:
    """Every outcome's network, side by side over the same columns."""

    outcomes: list[ScoreOutcome]
    features: Features
    arrays: Arrays

    def estimate(self, patients: Patients) -> tuple[Floats, Floats]:
        """Scores, patients by outcomes, and the standard deviation that unknown inputs add."""
        arrays, shape = self.arrays, (count(patients), len(self.outcomes))
        ends = np.array([(outcome.minimum, outcome.maximum) for outcome in self.outcomes]).T
        mean, doubt = np.empty(shape), np.empty(shape)
        for rows, ways in completions(self.features.matrix(patients), arrays["covariance"]):
            sums = np.tensordot(ways, arrays["hidden"], axes=(2, 1)) + arrays["bias"]
            logistic = 0.5 + 0.5 * np.tanh(sums / 2)
            scores = np.clip(
                (logistic * arrays["output"]).sum(axis=-1) + arrays["intercept"], *ends
            )
            mean[rows], doubt[rows] = scores.mean(axis=1), scores.std(axis=1)
        return mean, doubt


@dataclass(frozen=True, eq=False)
class Networks:
    layers: Layers
    structure: Structure
    beliefs: list[Beliefs]

    @classmethod
    def load(cls, card: Card, arrays: Arrays) -> Self:
        structure = Structure.model_validate(card.structure)
        used = [field for field in card.inputs if field.name not in card.auxiliary]
        beliefs = []
        for place, explained in enumerate(structure.explained):
            prefix = f"network_{place}_"
            own = {name.removeprefix(prefix): array for name, array in arrays.items()}
            beliefs.append(Beliefs(explained, Network.from_arrays(own)))
        features = Features(used, arrays["mean"], arrays["scale"])
        return cls(Layers(card.outcomes, features, arrays), structure, beliefs)

    @property
    def treatment(self) -> ChoiceInput | None:
        choices = (f for f in self.layers.features.inputs if isinstance(f, ChoiceInput))
        return next((field for field in choices if field.name == self.structure.treatment), None)

    def under_each_treatment(self, patients: Patients) -> dict[str, Patients]:
        field = self.treatment
        if field is None:
            return {}
        return {
            choice.value: patients | {field.name: np.full(count(patients), float(code))}
            for code, choice in enumerate(field.choices)
        }

    def band(self, patients: Patients) -> Band:
        values, doubt = self.layers.estimate(patients)
        ends = [
            bounds(outcome, self.layers.arrays[f"margins_{at}"], values[:, at], doubt[:, at])
            for at, outcome in enumerate(self.layers.outcomes)
        ]
        return Band(values, *np.stack(ends, axis=-1))

    def predict(
        self, patients: Patients, months: Floats, survived: float = 0, interval: bool = True
    ) -> Scores:
        others = self.under_each_treatment(patients)
        arms = {arm: Band(self.layers.estimate(treated)[0]) for arm, treated in others.items()}
        return Scores([o.name for o in self.layers.outcomes], {NO_ARM: self.band(patients)} | arms)

    def chances(self, patients: Patients) -> dict[str, Floats]:
        return {
            f"{outcome.name}_good": beliefs.chance_of_good(patients)
            for outcome, beliefs in zip(self.layers.outcomes, self.beliefs, strict=True)
        }

"""The paper's method from end to end. Everything is fitted on the training part alone."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ....arrays import Integers
from ....models.model import Arrays
from ....parallel.running import run_jobs
from ....patients.batch import take
from ..bedside.beliefs import Beliefs
from ..bedside.features import BaselineFeatures, covariance_of
from ..bedside.intervals import fit_margins
from ..bedside.networks import Layers, ScoreNetworks, Structure
from .intake import Scored
from .selection import GEDEON, PAPER_RULE, PERMUTATION, Ranking, rank
from .shallow import Part, Shallow, fit_shallow
from .structure import learn_beliefs

TRAIN, TUNE, TEST = range(3)
RULES = (PAPER_RULE, GEDEON, PERMUTATION)


def split(patients: int, seed: int) -> Integers:
    """Each patient's part: 70% train, 15% choose and set the intervals, and 15% test."""
    place = np.random.default_rng(seed).permutation(patients) / patients
    return np.searchsorted([0.7, 0.85], place, side="right")


def part_of(cohort: Scored, parts: Integers, outcome: int, which: int) -> Part:
    rows = (parts == which) & ~np.isnan(cohort.scores[:, outcome])
    return Part(take(cohort.patients, rows), cohort.scores[rows, outcome])


@dataclass(frozen=True)
class OutcomeFit:
    # The first is the model's, and the others show how much a seed matters.
    rankings: list[Ranking]
    always: list[str]
    candidates: dict[str, Shallow]
    rule: str
    beliefs: Beliefs

    @property
    def network(self) -> Shallow:
        return self.candidates[self.rule]


@dataclass(frozen=True)
class Learned:
    cohort: Scored
    parts: Integers
    # Of every variable, used or not.
    features: BaselineFeatures
    outcomes: list[OutcomeFit]
    model: ScoreNetworks


def fit(cohort: Scored, seed: int, repeats: int, cores: int) -> Learned:
    parts = split(len(cohort.scores), seed)
    training = take(cohort.patients, parts == TRAIN)
    features = BaselineFeatures.fit(cohort.inputs, training)
    rankings = rank(
        np.nan_to_num(features.matrix(training)),
        cohort.scores[parts == TRAIN],
        [field.name for field in cohort.inputs],
        features.owner,
        range(seed, seed + repeats),
        cores,
    )
    jobs = [
        partial(_fit_outcome, cohort, parts, features, at, each, seed)
        for at, each in enumerate(rankings)
    ]
    # Other processes would take longer to start than these take to run.
    fits = run_jobs("Small networks", jobs, cores=1)

    used = features.only({name for each in fits for name in each.network.variables})
    weights = [each.network.arrays(used) for each in fits]
    arrays: Arrays = {name: np.array([each[name] for each in weights]) for name in weights[0]}
    arrays |= {
        "mean": used.mean,
        "scale": used.scale,
        "covariance": covariance_of(used.matrix(training)),
    }
    layers = Layers(cohort.outcomes, used, arrays)
    for at, outcome in enumerate(cohort.outcomes):
        tune = part_of(cohort, parts, at, TUNE)
        predicted = layers.estimate(tune.patients)[0][:, at]
        arrays[f"margins_{at}"] = fit_margins(outcome, predicted, tune.scores)
        tables = fits[at].beliefs.network.to_arrays()
        arrays |= {f"network_{at}_{name}": array for name, array in tables.items()}
    beliefs = [each.beliefs for each in fits]
    structure = Structure(treatment=cohort.treatment, explained=[b.explained for b in beliefs])
    return Learned(cohort, parts, features, fits, ScoreNetworks(layers, structure, beliefs))


def _fit_outcome(
    cohort: Scored,
    parts: Integers,
    features: BaselineFeatures,
    at: int,
    rankings: list[Ranking],
    seed: int,
) -> OutcomeFit:
    outcome = cohort.outcomes[at]
    train, tune = (part_of(cohort, parts, at, which) for which in (TRAIN, TUNE))
    # Treatments can be compared, and a change shown, only if these are inputs.
    always = [name for name in (outcome.baseline, cohort.treatment) if name]
    candidates = {
        rule: fit_shallow(rankings[0].select(rule, always), features, train, tune, seed)
        for rule in RULES
    }
    rule = max(candidates, key=lambda name: candidates[name].validation_r2)
    fields = {field.name: field for field in cohort.inputs}
    beliefs = learn_beliefs(outcome, [fields[name] for name in candidates[rule].variables], train)
    return OutcomeFit(rankings, always, candidates, rule, beliefs)

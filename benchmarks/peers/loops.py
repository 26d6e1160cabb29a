"""The plain way to do what each training method does: one model after another."""

from itertools import pairwise

import numpy as np
import torch

from core.survival.folds import stratified_folds
from core.tools.breast_onset.paper.pipeline_fit import LEARNERS, prepare
from core.tools.breast_onset.paper.scores import score_curves
from core.tools.breast_onset.paper.selections import SELECTIONS
from core.tools.breast_onset.paper.study import FOLDS
from core.tools.nmcrpc.bedside import gru
from core.tools.nmcrpc.bedside.features import standardise
from core.tools.quality_of_life.paper import deep

from .schemes import all_schemes


def schemes(cells):
    chances = {}
    for variant, _, year, cell in cells:
        for name, scheme in all_schemes(len(cell.x), cell.seed).items():
            scheme.fit(cell.x, cell.alive, sample_weight=cell.weights)
            chances[name, *variant, year] = scheme.predict_proba(cell.asked)[:, 1]
    return chances


def pipelines(plan, cohort, wanted):
    """The same steps and settings, one pipeline after another."""
    fold_of, results = stratified_folds(cohort.outcomes, FOLDS, plan.seed), {}
    for pipeline in wanted:
        for fold in range(FOLDS):
            test = cohort.take(fold_of == fold)
            prepared = prepare(plan, pipeline.imputer, cohort.take(fold_of != fold), test)
            chosen = prepared.only(SELECTIONS[pipeline.selection](prepared.train))
            learner = LEARNERS[pipeline.learner](chosen.train)
            survival = learner.survival(chosen.test)
            score = score_curves(test.outcomes, learner.months, survival, plan.horizon)
            results.setdefault(pipeline, []).append(score)
    return results


def deep_network(matrix, task):
    """The same network, steps and penalty as an ordinary torch loop."""
    layers = [torch.nn.Dropout(deep.INPUT_DROPOUT)]
    for sizes in pairwise((matrix.shape[1], *deep.HIDDEN)):
        layers += [torch.nn.Linear(*sizes), torch.nn.Tanh()]
    network = torch.nn.Sequential(*layers, torch.nn.Linear(deep.HIDDEN[-1], 1))
    optimiser = torch.optim.Adadelta(network.parameters(), **deep.ADADELTA)
    rows, target, first = matrix[task.rows], task.target, layers[1].weight
    for batch in torch.randint(len(rows), (deep.STEPS, deep.BATCH)):
        optimiser.zero_grad()
        ((network(rows[batch])[:, 0] - target[batch]).square().mean() / 2).backward()
        first.grad.add_(first.detach().sign(), alpha=deep.FIRST_LAYER_L1)
        optimiser.step()


@torch.inference_mode()
def at_latest_visit(networks, scaling, visits):
    """Men with as many visits go together, so that torch spends nothing on padding."""
    outputs = np.empty((len(networks), len(visits.lengths), 2))
    for length in np.unique(visits.lengths):
        men = visits.lengths == length
        values = visits.values[visits.latest[men, None] + np.arange(1 - length, 1)]
        for at, network in enumerate(networks):
            given = torch.tensor(standardise(values, scaling[at]), dtype=torch.float32)
            outputs[at, men] = network(given)[:, -1]
    outputs[..., 1] = np.exp(gru.LOG_SHAPE_LIMIT * np.tanh(outputs[..., 1]))
    return outputs

"""Cluster the training patients, and rank the variables by what each cluster's network uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from ....arrays import Floats, Integers
from ....parallel.running import run_jobs
from .deep import Task, importances

MOST_VARIABLES = 10
GEDEON_THRESHOLD = 0.85
PAPER_RULE, GEDEON, PERMUTATION = "Gedeon above 0.85", "Gedeon's top ten", "Permutation's top ten"
_MOST_CLUSTERS, _FEWEST_IN_CLUSTER, _MOST_CLUSTERED = 8, 30, 5_000


def elbow(inertia: Sequence[float]) -> int:
    """The number of clusters at which the curve lies furthest below the line between its ends."""
    below = np.linspace(inertia[0], inertia[-1], len(inertia)) - inertia
    return int(below.argmax()) + 1


def cluster(matrix: Floats, seed: int) -> Integers:
    some = np.random.default_rng(seed).permutation(matrix)[:_MOST_CLUSTERED]
    most = min(_MOST_CLUSTERS, len(some) // _FEWEST_IN_CLUSTER, len(np.unique(some, axis=0)))
    with threadpool_limits(1):
        fits = [KMeans(size, n_init=2, random_state=seed).fit(some) for size in range(1, most + 1)]
        labels: Integers = fits[elbow([fit.inertia_ for fit in fits]) - 1].predict(matrix)
    return labels


def tasks_for(scores: Floats, labels: Integers) -> list[Task]:
    """One for each cluster with enough scores to learn from, or else one for everybody."""
    known = ~np.isnan(scores)
    groups = [np.flatnonzero(known & (labels == label)) for label in np.unique(labels)]
    large = [rows for rows in groups if len(rows) >= _FEWEST_IN_CLUSTER and scores[rows].std() > 0]
    return [Task(rows, scores[rows]) for rows in large or [np.flatnonzero(known)]]


@dataclass(frozen=True)
class Ranking:
    """One outcome's importances under one seed, clusters by variables."""

    names: list[str]
    # Each cluster's sum of squares: how much there is to explain in it.
    weights: list[float]
    gedeon: Floats
    permutation: Floats

    def overall(self, rule: str) -> Floats:
        measure = self.permutation if rule == PERMUTATION else self.gedeon
        mean: Floats = np.average(measure, axis=0, weights=self.weights)
        return mean

    def order(self, rule: str) -> list[str]:
        return [self.names[at] for at in np.argsort(-self.overall(rule), kind="stable")]

    def select(self, rule: str, always: Sequence[str] = ()) -> list[str]:
        """At most ten, most important first. With no more than ten there is nothing to reduce."""
        order = self.order(rule)
        if len(order) <= MOST_VARIABLES:
            return order
        relative = self.gedeon / self.gedeon.max(axis=1, keepdims=True)
        highest = dict(zip(self.names, relative.max(axis=0), strict=True))
        passing = [n for n in order if rule != PAPER_RULE or highest[n] > GEDEON_THRESHOLD]
        chosen = list(dict.fromkeys([*always, *passing]))[:MOST_VARIABLES]
        return [name for name in order if name in chosen]


def rank(
    matrix: Floats,
    scores: Floats,
    names: list[str],
    owner: Integers,
    seeds: Sequence[int],
    cores: int,
) -> list[list[Ranking]]:
    """For each outcome, a ranking under each seed."""
    labels = [cluster(matrix, seed) for seed in seeds]
    plans = [
        (tasks_for(column, clusters), seed)
        for column in scores.T
        for clusters, seed in zip(labels, seeds, strict=True)
    ]
    jobs = [partial(importances, matrix, tasks, owner, seed) for tasks, seed in plans]
    found = run_jobs("Deep networks", jobs, cores if len(jobs) > len(seeds) else 1)
    rankings = [
        Ranking(names, [len(task.rows) * float(task.scores.var()) for task in tasks], *measures)
        for (tasks, _), measures in zip(plans, found, strict=True)
    ]
    return [rankings[at : at + len(seeds)] for at in range(0, len(rankings), len(seeds))]

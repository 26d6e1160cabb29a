"""The lung network at the paper's size, beside pgmpy and pyAgrum: python -m benchmarks.lung"""

import tempfile
import timeit
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
import pyagrum
from pgmpy.causal_discovery import HillClimbSearch
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
from threadpoolctl import threadpool_limits

from core.network.averaging import averaged_structure
from core.network.bif import to_bif
from core.network.graph import parents_of
from core.network.inference import joint_posterior, posteriors
from core.network.model import UNKNOWN
from core.network.scoring import Bic
from core.network.search import Constraints, tabu_search
from core.tools.lung.network_fit import fit_cox_network
from core.tools.lung.simulator import simulate

BOOTSTRAPS = 200
# pgmpy takes seconds for each resample, so it is timed on a few.
PGMPY_RESAMPLES = 5


def timed(work):
    start = perf_counter()
    return work(), perf_counter() - start


def fastest(work):
    return min(timeit.repeat(work, number=1, repeat=20))


def report(task, ours, peer, theirs, target):
    times = f"{1000 * ours:.2f} ms, {peer} {1000 * theirs:.2f} ms"
    print(f"{task}: {times}: {theirs / ours:.1f}x (target {target}x)")


def recovery(truth):
    cohort = truth.cohort
    data = cohort.values, cohort.columns, cohort.time, cohort.event, cohort.settings
    model, seconds = timed(lambda: fit_cox_network(*data).model)
    print(f"{cohort.values.shape} with {cohort.settings.bootstraps} bootstraps: {seconds:.1f} s")
    for kind, true, found in [
        ("survival parents", set(truth.survival_parents), set(model.survival_parents)),
        ("links", *(set(map(frozenset, n.arcs)) for n in (truth.network, model.network))),
        ("arcs with direction", set(truth.network.arcs), set(model.network.arcs)),
    ]:
        print(f"  {kind}: {len(true & found)} of {len(true)} found, {len(found - true)} false")
    return model


def inference(model):
    """Each library is asked for the posterior of stage, with 40% of the other values hidden."""
    network, stage = model.network, model.network.names.index("stage")
    values = simulate(10_000, missing=0.4, seed=1).cohort.values
    values[:, stage] = np.nan
    rows = model.encode(values)
    known = [
        {name: f"s{s}" for name, s in zip(network.names, row, strict=True) if s != UNKNOWN}
        for row in rows
    ]
    text = to_bif(network, [[f"s{state}" for state in range(size)] for size in network.sizes])

    elimination = VariableElimination(BIFReader(string=text).get_model())
    ours = fastest(lambda: [joint_posterior(network, row[None], [stage]) for row in rows[:10]])
    theirs = fastest(
        lambda: [elimination.query(["stage"], each, show_progress=False) for each in known[:10]]
    )
    report("One patient", ours / 10, "pgmpy", theirs / 10, 2)
    everything = fastest(lambda: posteriors(network, rows[:1]))
    print(f"  every node's posterior: {1000 * everything:.2f} ms")

    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "network.bif").write_text(text)
        engine = pyagrum.LazyPropagation(pyagrum.loadBN(str(file)))
    engine.setNumberOfThreads(1)
    engine.setTargets({"stage"})

    def propagate(evidence):
        engine.setEvidence(evidence)
        return engine.posterior("stage").toarray()

    found, ours = timed(lambda: joint_posterior(network, rows, [stage]))
    expected, theirs = timed(lambda: [propagate(evidence) for evidence in known])
    report("10,000 patients", ours, "pyAgrum", theirs, 10)
    distinct, difference = len(np.unique(rows, axis=0)), np.abs(found - expected).max()
    print(f"  {distinct} distinct rows, largest difference {difference:.0e}")

    months = np.arange(61.0)
    seconds = fastest(lambda: model.predict(values[:150], months))
    print(f"Survival for 150 different patients at 61 times: {1000 * seconds:.1f} ms")


def structure(model, truth):
    names, sizes = model.network.names, model.network.sizes
    rows, free = model.encode(truth.cohort.values), Constraints.between(names)
    ours = timed(lambda: averaged_structure(rows, sizes, free, bootstraps=BOOTSTRAPS))[1]
    search = HillClimbSearch(scoring_method="bic-d", return_type="dag", show_progress=False)
    theirs, leads = 0.0, []
    for drawn in np.random.default_rng(0).integers(len(rows), size=(PGMPY_RESAMPLES, len(rows))):
        table = pd.DataFrame(rows[drawn], columns=names).astype("category")
        graph, seconds = timed(lambda table=table: search.fit(table).causal_graph_)
        theirs += seconds
        bic = Bic(rows[drawn], sizes)
        their_score = bic.total(parents_of(Constraints.between(names, graph.edges()).required))
        leads.append(bic.total(parents_of(tabu_search(rows[drawn], sizes, free))) - their_score)
    report("Structure, each resample", ours / BOOTSTRAPS, "pgmpy", theirs / PGMPY_RESAMPLES, 20)
    print(f"  BIC above pgmpy's on the same resamples: {np.round(leads, 1)}")


if __name__ == "__main__":
    with threadpool_limits(1):
        simulation = simulate()
        fitted = recovery(simulation)
        inference(fitted)
        structure(fitted, simulation)

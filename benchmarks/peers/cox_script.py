"""A script that loads a lifelines model and predicts: python cox_script.py MODEL FILE"""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd

MONTHS = [12, 24, 36, 48, 60]
STAGES = np.array(["I", "II", "III", "IV"], dtype=object)


def columns(recipe, patients):
    """Made in NumPy, which is several times faster than a lifelines formula."""
    given = {name: patients[name].to_numpy() for name in recipe["inputs"]}
    flags = {(name, value): given[name] == value for name, value in recipe["choices"]}
    splines = {key: _spline(given[key[0]], *key[1:]) for key in recipe["splines"]}
    made = []
    for where, spline in recipe["terms"]:
        on = np.ones(len(patients))
        for name, values in where.items():
            on = on * sum(flags[name, value] for value in values)
        made += [on * part for part in splines[spline]] if spline else [on]
    stratum = sum(flags[choice] * step for choice, step in recipe["strata"].items())
    frame = pd.DataFrame(np.array(made).T, columns=[f"x{at}" for at in range(len(made))])
    frame["stratum"] = stratum
    return frame


def _spline(values, knots, flat_below):
    span = knots[-1] - knots[0]
    values = np.maximum(values, knots[0]) if flat_below else values
    cubes = [(cut := np.maximum(values - knot, 0) / span) * cut * cut for knot in knots]
    bends = [(c - cubes[-1]) * span / (knots[-1] - k) for c, k in zip(cubes, knots[:-1])]  # noqa: B905
    return [(values - knots[0]) / span, *(bend - bends[-1] for bend in bends[:-1])]


def in_stage_order(predict, patients):
    """Each figure is capped at those of the lower stages, as Oncurve's are. One call does all."""
    own = pd.Categorical(patients["stage"], STAGES).codes
    rows, stages = np.nonzero(own[:, None] >= np.arange(len(STAGES)))
    found = predict(patients.take(rows).assign(stage=STAGES[stages]).reset_index(drop=True))
    lowest = np.minimum.reduceat(found.to_numpy(), np.flatnonzero(stages == 0))
    return pd.DataFrame(lowest, columns=found.columns)


def predict(model, patients):
    return in_stage_order(lambda each: _survival(model, each), patients)


def _survival(model, patients):
    fitter, recipe = model
    survival = fitter.predict_survival_function(columns(recipe, patients), MONTHS).T
    return survival.sort_index().set_axis([f"survival_{month}m" for month in MONTHS], axis=1)


if __name__ == "__main__":
    patients = pd.read_csv(sys.argv[2])
    results = predict(pickle.loads(Path(sys.argv[1]).read_bytes()), patients)
    patients.join(results).to_csv(sys.stdout, index=False)

"""Quality of life at full size. Usage: python -m benchmarks.quality_of_life DATA [PART]...

DATA is the folder of public data sets. Exits with 1 if a target is missed.
"""

import io
from contextlib import redirect_stderr
from functools import partial

import numpy as np
import pandas as pd

import oncurve
from benchmarks.studies import run_parts
from core.models.model import Model
from core.parallel.running import run_jobs
from core.patients.batch import take
from core.patients.table import Table
from core.tools.quality_of_life.bedside.epic import DOMAINS
from core.tools.quality_of_life.bedside.features import BaselineFeatures
from core.tools.quality_of_life.bedside.networks import ScoreNetworks
from core.tools.quality_of_life.paper import selection
from core.tools.quality_of_life.paper.intake import prepare_scores
from core.tools.quality_of_life.paper.method import TRAIN, split
from core.tools.quality_of_life.paper.simulator import PAPER_BANDS, simulate
from core.tools.quality_of_life.paper.training import train
from core.tools.training import Request
from core.workflows.predict import predict

TOOL = "quality-of-life"
SPLITS = range(5)
THIRDS = ("Lowest third", "Middle third", "Highest third")


def request(frame, outcomes=(), seed=0, **options):
    table = Table.of_frame(frame)
    return Request(
        TOOL, "x", table, scores=outcomes, seed=seed, cores=1, options={"repeats": 1} | options
    )


def trained(*given, **options):
    with redirect_stderr(io.StringIO()):
        result = train(request(*given, **options))
    return Model(result.card, ScoreNetworks.load(result.card, result.arrays), result.arrays)


def training_part(frame, outcomes=(), seed=0):
    """The matrix, scores, names and owners that the deep networks are given."""
    cohort, _ = prepare_scores(request(frame, outcomes))
    rows = split(len(cohort.scores), seed) == TRAIN
    patients = take(cohort.patients, rows)
    features = BaselineFeatures.fit(cohort.inputs, patients)
    names = [field.name for field in cohort.inputs]
    return np.nan_to_num(features.matrix(patients)), cohort.scores[rows], names, features.owner


def own_items_in_top_ten(name, seed):
    """Among 400 other variables, 30 of which follow the domain's score at r = 0.3 to 0.7."""
    rng, frame, items = np.random.default_rng(seed), simulate(seed=seed), list(DOMAINS[name].items)
    others = [c for c in frame if c not in (*items, *DOMAINS) and not c.endswith("_12m")][:370]
    standard = (frame[name] - frame[name].mean()) / frame[name].std()
    proxies = {
        f"proxy_{at}": r * standard + np.sqrt(1 - r**2) * rng.normal(size=len(frame))
        for at, r in enumerate(np.linspace(0.3, 0.7, 30))
    }
    frame = frame[[*items, *others]].assign(score=frame[name], **proxies)
    with redirect_stderr(io.StringIO()):
        [[ranking]] = selection.rank(*training_part(frame, ("score",), seed), [seed], cores=1)
    rules = (selection.GEDEON, selection.PERMUTATION)
    return [len(set(items) & set(ranking.order(rule)[:10])) for rule in rules]


def cases(data):
    expected = pd.read_csv(data / "epic26_cases.csv")
    result = oncurve.predict(TOOL, expected.drop(columns=list(DOMAINS)))
    same = np.isclose(result[list(DOMAINS)], expected[list(DOMAINS)], atol=1e-4, equal_nan=True)
    right = same.all(axis=1) & (
        result["note"].str.contains("outside") == (expected["expect"] == "reject")
    )
    yield f"{right.sum()} of {len(right)} scored or rejected as expected", right.all()


def sanity(_):
    plans = [(name, seed) for name in DOMAINS for seed in (1, 2, 3)]
    found = np.array(run_jobs("sanity", [partial(own_items_in_top_ten, *plan) for plan in plans]))
    whole = (found == [[len(DOMAINS[name].items)] for name, _ in plans]).sum(axis=0)
    text = "every own item in the top ten, of {} runs: Gedeon {}, permutation {}"
    yield text.format(len(plans), *whole), whole[0] == len(plans)


def hip_split(frame, seed):
    model = trained(frame, ("post_score",), seed)
    accuracy, coverage, rules, _ = (study.rows for study in model.card.studies)
    ends = predict(model, Table.of_frame(frame)).columns
    return (
        {row["Model"]: row["R²"] for row in accuracy}
        | {"Paper's R²": accuracy[0]["Paper's R²"]}
        | {third: coverage[0][third] for third in THIRDS}
        | {f"{row['Rule']}, validation": row["Validation R²"] for row in rules}
        | {"low": np.nanmin(ends["post_score_low"]), "high": np.nanmax(ends["post_score_high"])}
    )


def hip(data):
    frame = pd.read_csv(data / "nhs_proms_hip_2018_19.csv.gz")
    found = pd.DataFrame(run_jobs("hip", [partial(hip_split, frame, seed) for seed in SPLITS]))
    low, high = found.pop("low").min(), found.pop("high").max()
    yield f"intervals reach from {low:.1f} to {high:.1f}", low >= 0 and high <= 48
    for name, values in found.items():
        met = {"CB-DNN": values.mean() >= 0.16}.get(name)
        met = bool(values.between(0.74, 0.86).all()) if name in THIRDS else met
        yield f"{name} {values.mean():.3f} ({values.min():.3f} to {values.max():.3f})", met


def treatment_effect(frame, seed):
    model = trained(frame, ("post_score",), seed, higher_is_worse=True)
    with_it, without = (
        predict(model, Table.of_frame(frame.assign(acupuncture=arm))).columns["post_score"]
        for arm in (1, 0)
    )
    return np.nanmean(with_it - without)


def acupuncture(data):
    frame = pd.read_csv(data / "acupuncture_headache.csv")
    effects = np.array([treatment_effect(frame, seed) for seed in SPLITS])
    trial = frame.groupby("acupuncture")["post_score"].mean().diff().iloc[-1]
    yield (
        f"what-if {effects.round(1)} points; the trial's means differ by {trial:.1f}",
        all(effects < 0),
    )


def shuffled_card(frame, seed):
    # Not the split's own stream, which would give the test part the file's last scores.
    scores = np.random.default_rng([seed, 1]).permutation(frame["post_score"])
    return trained(frame.assign(post_score=scores), ("post_score",), seed).card


def shuffled(data):
    frames = {
        "hip": pd.read_csv(data / "nhs_proms_hip_2018_19.csv.gz"),
        "433 variables": simulate().rename(columns={"sexual_12m": "post_score"}),
    }
    for name, frame in frames.items():
        cards = run_jobs(name, [partial(shuffled_card, frame, seed) for seed in range(4)])
        r2 = np.array([card.score_validation[0].r2.value for card in cards])
        said = sum("no better than the mean" in " ".join(card.notices) for card in cards)
        yield (
            f"{name}: R² {r2.round(3)}; {said} of 4 reports say so",
            said == 4 and abs(r2.mean()) < 0.05,
        )


def bands(_):
    frame = simulate()
    for name, papers in PAPER_BANDS.items():
        counts = np.histogram(frame[f"{name}_12m"].dropna(), [0, 25, 50, 75, 100])[0]
        yield f"{name} by band {counts.tolist()}, in the paper {list(papers[:4])}", None


PARTS = {part.__name__: part for part in (cases, sanity, hip, acupuncture, shuffled, bands)}

if __name__ == "__main__":
    run_parts(PARTS, "quality_of_life", __doc__)

"""What the processes in test_crashes.py do. Each says what has been acknowledged, as it goes."""

import os
from itertools import count

from core.patients.table import Table
from core.survival.follow_up import Coding
from core.tools.lung.paper import method
from core.workflows import train, versions
from core.workflows.cases import candidates
from core.workflows.cases.adding import add_cases
from core.workflows.catalogue import load_model
from core.workflows.exchange import export_model, import_model
from core.workflows.files.dataset import Dataset
from tests.site import patients

COHORT = patients(150, hazard=3)
EXPORTED = export_model(load_model("colorectal", "sao-paulo"))
BATCH = 5


def importing(name, _):
    import_model("model.zip", EXPORTED, "a test", name)


def activating(name, tell):
    importing(name, tell)
    tell(("activating", name))
    versions.activate("colorectal", name, "a test")
    tell(("active", name))


def learning(name, _):
    dataset = Dataset("cohort", Table.of_frame(COHORT), Coding(), "")
    trained = train.train(train.request_for("lung", name, dataset, {"bootstraps": 1}, cores=1))
    versions.keep_model(trained.card, trained.arrays, "a test", None)


def write(environment, activity, prefix, pipe, rounds=None):
    os.environ.pop("ONCURVE_DATABASE_URL", None)
    os.environ.update(environment)
    method.FOLDS = 2
    candidates.launch = lambda job: None
    for step in range(rounds) if rounds else count():
        ids = [f"{prefix}-{step}-{number}" for number in range(BATCH - 1)] + [f"shared-{step}"]
        added = add_cases(
            "colorectal",
            Table.of_frame(COHORT[:BATCH].assign(patient_id=ids, event=1)),
            Coding(),
            "a test",
        )
        assert not added.reasons
        pipe.send(("cases", ids))
        activity(f"{prefix}-{step}", pipe.send)
        pipe.send(("model", f"{prefix}-{step}"))

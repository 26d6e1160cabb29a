"""The shipped models' networks, as pgmpy is handed them."""

import numpy as np
import pytest
from pgmpy.inference import VariableElimination

from core.errors import InputError
from core.workflows.catalogue import load_model
from core.workflows.networks import network_of


def test_pgmpy_gives_each_chance_of_a_good_score():
    model = load_model("quality-of-life", "cb-dnn-demo")
    for outcome, beliefs in zip(model.card.outcomes, model.predictor.beliefs, strict=True):
        network = network_of(model, outcome=outcome.name).to_pgmpy()
        first = beliefs.explained.nodes[0]
        assert network.check_model()
        found = VariableElimination(network).query([outcome.name], {first.name: first.labels[0]})
        patient = {name: np.array([np.nan]) for name in beliefs.variables}
        patient[first.name] = np.array(first.cuts[:1])
        chance = found.get_value(**{outcome.name: "good"})
        assert chance == pytest.approx(beliefs.chance_of_good(patient)[0], abs=1e-12)


def test_changing_the_pgmpy_network_leaves_the_model_alone():
    model = load_model("lung", "resected")
    network_of(model).to_pgmpy().get_cpds("sex").values[:] = 0
    assert network_of(model).to_pgmpy().check_model()


@pytest.mark.parametrize(
    ("tool", "name", "asked", "message"),
    [
        ("lung", "resected", {"outcome": "pain"}, "one network"),
        ("lung", "resected", {"at": 9_999}, "months"),
        ("quality-of-life", "cb-dnn-demo", {}, "a network for each of"),
        ("quality-of-life", "cb-dnn-demo", {"at": 12}, "cannot be chosen"),
        ("quality-of-life", "published", {}, "no Bayesian network"),
    ],
)
def test_a_network_that_the_model_lacks_is_refused(tool, name, asked, message):
    with pytest.raises(InputError, match=message):
        network_of(load_model(tool, name), **asked)

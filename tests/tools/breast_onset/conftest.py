import pytest

from core.patients.checking import check
from core.patients.table import Table
from core.workflows.catalogue import load_model


@pytest.fixture(scope="session")
def icare():
    return load_model("breast-onset", "icare-lit")


@pytest.fixture(scope="session")
def gail():
    return load_model("breast-onset", "gail")


@pytest.fixture(scope="session")
def demo():
    return load_model("breast-onset", "mtlr-demo")


@pytest.fixture(scope="session")
def woman():
    """One woman's answers, through the same checks as a form's."""

    def checked(model, **answers):
        result = check(model.card.inputs, Table.of_records([answers]))
        assert not result.problems
        return result.patients

    return checked

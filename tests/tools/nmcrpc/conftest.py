import pandas as pd
import pytest

from core.patients.table import Table
from core.workflows.catalogue import load_model


@pytest.fixture(scope="session")
def trials():
    return load_model("nmcrpc", "trials")


@pytest.fixture(scope="session")
def demo():
    return load_model("nmcrpc", "wtte-rnn-demo")


@pytest.fixture(scope="session")
def visits():
    """Makes a table from its header and rows, each written as a line of CSV."""

    def table(header, *rows):
        cells = [row.split(",") for row in rows]
        return Table.of_frame(pd.DataFrame(cells, columns=header.split(",")))

    return table

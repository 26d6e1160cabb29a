import shutil

import pytest

from core.errors import InputError
from core.paths import SHIPPED_MODELS
from core.tools.descriptions import describe
from core.tools.evidence import Cited, read_evidence
from core.tools.lung.bedside.staging import with_staging_rules
from core.tools.tool import all_tools
from core.workflows.catalogue import usable_models
from core.workflows.rebuild import reword


@pytest.fixture
def models(tmp_path):
    return shutil.copytree(SHIPPED_MODELS, tmp_path / "models")


def test_each_built_card_says_what_its_files_say(models):
    assert [card.name for card in reword(models)] == [], "run `oncurve reword`"


@pytest.mark.parametrize("tool", all_tools())
def test_every_file_in_models_loads(tool):
    assert usable_models(tool)[1] == []


def test_wording_changes_without_a_refit_and_the_order_of_choices_does_not(tool_data, models):
    file = tool_data / "colorectal/shared.toml"
    file.write_text(file.read_text().replace('label = "Site"', 'label = "Colon or rectum"'))
    assert len(list(reword(models))) == 4
    assert '"Colon or rectum"' in (models / "colorectal/sweden-us/card.json").read_text()

    file = tool_data / "colorectal/models/sweden-us.toml"
    swapped = '[input.sex]\nkind = "choice"\nlabel = "Sex"\nchoices = ["male", "female"]\n'
    file.write_text(file.read_text() + swapped)
    with pytest.raises(InputError, match=r"sweden-us\.toml: inputs: .* Run oncurve rebuild"):
        list(reword(models))


def test_the_contradictions_written_for_resected_are_the_staging_tables():
    inputs = describe("lung", "resected").inputs
    assert with_staging_rules(inputs) == inputs


class Figure(Cited):
    percent: float


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("12,", "row 3: source: Field required"),
        ("12,nobody", "row 3: source: nobody is not in sources.csv"),
        ("12%,paper", "row 3: percent: Input should be a valid number"),
        ("nan,paper", "row 3: percent: Input should be a finite number"),
        ("1,paper,5", "row 3: a cell without a header"),
    ],
)
def test_a_published_figure_needs_its_source(tool_data, row, message):
    (tool_data / "breast_onset/evidence/new.csv").write_text(f"percent,source\n1,paper\n{row}\n")
    with pytest.raises(InputError, match=f"evidence/new.csv: {message}"):
        read_evidence("breast-onset", "new", Figure)


def test_a_spreadsheets_semicolons_are_named(tool_data):
    (tool_data / "breast_onset/evidence/new.csv").write_text("percent;source\n1,5;paper\n")
    with pytest.raises(InputError, match="read at commas, lacks source, percent"):
        read_evidence("breast-onset", "new", Figure)

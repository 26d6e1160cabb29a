import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.patients.checking import check
from core.patients.common import AGE, SEX, STAGE
from core.patients.inputs import NumberInput, Slider, Unit
from core.patients.table import Table

SIZE = NumberInput(
    name="size_mm",
    label="Size",
    unit="mm",
    other_units=[Unit(name="cm", column="size_cm", scale=10)],
    minimum=0,
    maximum=1e7,
    slider=Slider(start=0, stop=100, step=1),
)


def read(field, *cells, column=None):
    checked = check([field], Table.of_records([{column or field.name: cell} for cell in cells]))
    causes = {
        row: text for p in checked.problems for row, text in zip(p.rows, p.texts, strict=True)
    }
    return [causes.get(row, value) for row, value in enumerate(checked.patients[field.name])]


@pytest.mark.parametrize(
    "cell", ["III", "iii", "IIIb", "Stage 3B", " stage iii ", 3, 3.0, "3.0", "IIINOS"]
)
def test_every_spelling_of_a_stage_is_one_stage(cell):
    assert read(STAGE, cell) == [STAGE.code("III")]


@pytest.mark.parametrize("cell", ["V", "0", "5", "II/III", "II-III", "3.5", "T3", "-3", "IIII"])
def test_anything_else_is_rejected_with_the_accepted_values(cell):
    assert read(STAGE, cell) == [f"{cell!r} is not one of I, II, III, IV"]


def test_numeric_codes_for_sex_are_not_guessed():
    assert read(SEX, "F", "Male", 1) == [0, 1, "'1' is not one of female, male"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12,5", "1.234,5", "1\u00a0234,5", "1.234"], [12.5, 1234.5, 1234.5, 1234]),
        (["12.5", "1,234.5", "1,234", "1.234"], [12.5, 1234.5, 1234, 1.234]),
        (["1.234", "6.7e1", "\uff16\uff17", 1.234], [1.234, 67, 67, 1.234]),
        (["0,125", "1,234"], [0.125, 1.234]),
    ],
)
def test_a_column_decides_its_own_decimal_mark(cells, expected):
    assert read(SIZE, *cells) == expected


@pytest.mark.parametrize(
    "odd", ["", "1.234", ".5", "5.", "\uff16\uff17", "1,5", "1.2.3", ".", "1e3"]
)
def test_a_packed_column_reads_like_any_other(odd):
    plain, packed = (
        check([SIZE], Table(["size_mm"], [np.array(["12.5", "7", odd], kind)], np.arange(3)))
        for kind in (object, "T")
    )
    np.testing.assert_array_equal(packed.patients["size_mm"], plain.patients["size_mm"])
    assert packed.accepted.tolist() == plain.accepted.tolist()


def test_an_ambiguous_number_is_not_guessed():
    assert read(SIZE, "1,234", "7") == ["'1,234' could mean 1.2340 or 1234; write one of those", 7]


@pytest.mark.parametrize(
    "cell", ["inf", float("inf"), "1e999", "about 5", "#DIV/0!", "5_0", True, "<50"]
)
def test_what_is_no_age_is_rejected(cell):
    assert isinstance(read(AGE, cell)[0], str)


def test_other_units_come_from_the_column_or_the_cell():
    assert read(SIZE, 4, "4,5", "40 mm", column="Size (cm)") == [40, 45, 40]
    assert read(SIZE, "4 cm", "4 in") == [40, "'4 in' is not a number"]


def test_two_units_that_disagree_are_rejected():
    rows = [{"size_mm": 40, "size_cm": 4}, {"size_mm": 40, "size_cm": 9}, {"size_cm": 2}]
    checked = check([SIZE], Table.of_records(rows))
    assert checked.accepted.tolist() == [True, False, True]
    assert checked.patients["size_mm"][2] == 20


def test_an_assay_limit_is_read_as_its_value():
    assert read(SIZE.model_copy(update={"assay": True}), "<0.1", "> 500") == pytest.approx(
        [0.1, 500]
    )
    assert read(SIZE.model_copy(update={"assay": True}), "<2")[0] < 2


def test_a_gleason_score_may_be_written_as_its_patterns():
    gleason = SIZE.model_copy(update={"name": "gleason"})
    assert read(gleason, "3+4", "4 + 5 = 9", "3+4=8") == [7, 9, "'3+4=8' is not a number"]


def test_one_input_in_two_columns_is_refused():
    with pytest.raises(InputError, match="age: given more than once"):
        check([AGE], Table.of_records([{"age": 60, "Age": 70}]))


def test_a_copy_with_other_choices_reads_by_its_own():
    assert STAGE.read("IV") == 3
    assert STAGE.model_copy(update={"choices": STAGE.choices[2:]}).read("IV") == 1


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.one_of(st.text(max_size=8), st.floats(), st.integers(), st.none()), min_size=1))
def test_every_cell_is_either_in_range_or_explained(cells):
    for value in read(AGE, *cells):
        assert isinstance(value, str) or (np.isfinite(value) and 18 <= value <= 105)

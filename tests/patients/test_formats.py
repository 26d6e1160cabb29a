"""Files in other formats, and workbooks as people lay them out."""

import gzip
import io
import struct
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from core.errors import InputError
from core.patients.dates import as_date, read_dates
from core.patients.files import read_bytes

FRAME = pd.DataFrame(
    {
        "age": np.array([67.1, np.nan], np.float32),
        "sex": pd.Categorical(["female", "male"]),
        "seen": pd.to_datetime(["2020-03-04", None]),
    }
)


def read(data, name="a.csv"):
    data = data.encode() if isinstance(data, str) else data
    table = read_bytes(name, data, ["age", "sex", "stage", "testosterone", "date"])
    return dict(zip(table.names, (c.tolist() for c in table.columns), strict=True))


def saved(write):
    write(data := io.BytesIO())
    return data.getvalue()


def workbook(rows, *changes, **options):
    with xlsxwriter.Workbook(
        data := io.BytesIO(), options | {"default_date_format": "d/m/yy"}
    ) as b:
        sheet = b.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for change in changes:
            change(b, sheet)
    return data.getvalue()


def merge(cells, text):
    return lambda book, sheet: sheet.merge_range(cells, text)


@pytest.mark.parametrize("text", ["≥65", "≤2 → β", "Ⅲ", "张三", "é", "Ã©"])
@pytest.mark.parametrize("rows", [1, 300])
def test_valid_utf8_is_utf8(text, rows):
    assert read(f"age,sex,group\n70,male,{text}\n" + "60,male,<65\n" * rows)["group"][0] == text


@pytest.mark.parametrize(
    "write",
    [
        FRAME.to_parquet,
        FRAME.set_index("age").to_parquet,
        lambda data: FRAME.to_stata(data, write_index=False, convert_dates={"seen": "td"}),
        lambda data: FRAME.to_stata(data, write_index=False, version=118),
    ],
    ids=["parquet", "indexed", "old stata", "stata"],
)
def test_a_statistical_file_reads_like_its_text(write):
    expected = {"age": ["67.1", ""], "sex": ["female", "male"], "seen": ["2020-03-04", ""]}
    assert read(saved(write), "any name") == expected


def test_a_sas_transport_file_keeps_its_zeros_and_dates():
    def record(name, numbers="0" * 30):
        return f"HEADER RECORD*******{name:8}HEADER RECORD!!!!!!!{numbers}  "

    def variable(number, name, form):
        fields = 1, 0, 8, number, name.ljust(8), b" " * 40, form.ljust(8), 0, 0, 0, b"", b""
        return struct.pack(">hhhh8s40s8shhh2s8shhl52s", *fields, 0, 0, 8 * number - 8, b"")

    made = "01JAN20:00:00:00"
    head = record("LIBRARY") + f"{'SAS     SAS     SASLIB':64}{made}{made:80}"
    head += record("MEMBER", "000000000000000001600000000140") + record("DSCRPTR")
    head += f"{'SAS     DATA    SASDATA':64}{made}{made:80}"
    head += record("NAMESTR", "0000000002" + "0" * 20)
    names = (variable(1, b"EVENT", b"") + variable(2, b"SEEN", b"DATE")).ljust(320)
    # In IBM's floating point: 0 and 21,978 days from 1960, then 1 and a gap.
    rows = b"".join(c.ljust(8, b"\0") for c in (b"", b"\x44\x55\xda", b"\x41\x10", b"."))
    data = head.encode() + names + record("OBS").encode() + rows.ljust(80)
    assert read(data) == {"EVENT": ["0", "1"], "SEEN": ["2020-03-04", ""]}


def zipped(data):
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("patients.csv", "age,sex\n50,male\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"$FL2@(#) IBM SPSS", "an SPSS file"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
        (FRAME.to_json(orient="records").encode("utf-16"), "JSON"),
        (FRAME.to_html(), "an HTML page"),
        (saved(FRAME.to_feather), "a Feather file"),
        (saved(zipped), "a zip archive"),
        (saved(FRAME.to_parquet)[:-20], "Parquet file cannot be read"),
        (b"<stata_dta><header>", "Stata file cannot be read"),
        (bytes(12) + b"\xc2\xea\x81\x60" + bytes(500), "SAS file cannot be read"),
    ],
    ids=range(9),
)
def test_another_format_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        read(data, "export.xls")


def test_text_under_a_workbooks_name_is_read():
    assert read("age\tsex\n50\tmale\n", "export.xls") == {"age": ["50"], "sex": ["male"]}


def test_a_merged_cell_holds_for_all_its_rows():
    data = workbook([["stage", "age"], ["", 50], ["", 60], ["", 70]], merge("A2:A3", "II"))
    assert read(data) == {"stage": ["II", "II", ""], "age": [50, 60, 70]}


def test_errors_and_percentages_are_read_as_they_are_shown():
    def shown(book, sheet):
        sheet.write_formula("A2", "=NA()", None, "#N/A")
        sheet.write("B2", 0.938, book.add_format({"num_format": "0.0%"}))
        sheet.write("B3", 1, book.add_format({"num_format": 9}))
        sheet.write("B4", 85, book.add_format({"num_format": '0"%"'}))

    found = read(workbook([["age", "score"], [], [60], [70]], shown))
    assert found == {"age": ["error #N/A", 60, 70], "score": ["93.8%", "100%", 85]}


def test_a_bare_day_in_a_1904_workbook_counts_from_1904():
    data = workbook([["age", "seen"], [50, date(2020, 3, 4)], [50, 42432]], date_1904=True)
    days, _ = read_dates("seen", np.array(read(data)["seen"], object))
    assert list(map(as_date, days)) == [date(2020, 3, 4)] * 2


@pytest.mark.parametrize("order", [None, "day-first"])
def test_half_converted_dates_are_refused(order):
    cells = ["16/01/2023", date(2023, 11, 4)]
    from_workbook = read(workbook([["date", "age"], *([cell, 50] for cell in cells)]))["date"]
    for column in (from_workbook, cells):
        with pytest.raises(InputError, match="swapped day and month: 2023-11-04 or 2023-04-11"):
            read_dates("date", np.array(column, object), order)
    # Had the spreadsheet converted this column, it would have converted 03/04 too.
    assert not read_dates("date", np.array([*cells, "03/04/2023"], object), order)[1].any()


def test_two_header_rows_are_joined_and_a_footnote_is_no_patient():
    rows = [["Table 1"], [], ["", "Clinical", "Pathological"], ["P1", "I", "II", 64]]
    rows += [[], ["Staged by the 8th edition."]]
    merges = merge("A2:A3", "Patient"), merge("B2:C2", "Stage"), merge("D2:D3", "Age")
    expected = {"Patient": ["P1"], "Stage Clinical": ["I"], "Stage Pathological": ["II"]}
    assert read(workbook(rows, *merges)) == expected | {"Age": [64]}
    text = "Patient,Stage,,Age\n,Clinical,Pathological,\nP1,I,II,64\n"
    assert read(text) == expected | {"Age": ["64"]}


def test_a_row_of_units_is_part_of_the_header_and_a_sparse_patient_is_not():
    assert list(read("id,testosterone\n,nmol/L\nA,12.8\n")) == ["id", "testosterone nmol/L"]
    assert read("id,age,sex\n,NA,male\nA,50,male\n")["age"] == ["NA", "50"]


def test_a_header_that_comes_again_is_no_patient():
    assert read("age,sex\n50,male\nage,sex\n60,male\n")["age"] == ["50", "60"]
    assert read("age,sex\nyears,gender\nCDE_ID:1,CDE_ID:2\n60,male\n")["age"] == ["60"]


def test_the_header_follows_a_block_of_comments():
    assert read("#Age,Sex\n#NUMBER,STRING\nAGE,SEX\n60,male\n") == {"AGE": ["60"], "SEX": ["male"]}


def test_a_value_that_is_an_inputs_name_does_not_make_a_header():
    assert list(read("Nr,Test,Result\n1,PSA,2.1\n1,Testosterone,18\n")) == ["Nr", "Test", "Result"]

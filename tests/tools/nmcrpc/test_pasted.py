"""Text as it is typed, or copied from laboratory systems and spreadsheets."""

import json
import random
from datetime import date, timedelta

import pandas as pd
import pytest

from core.errors import InputError
from core.tools.nmcrpc.bedside.history import read_histories
from core.tools.nmcrpc.bedside.history_file import history_as_text
from core.tools.nmcrpc.bedside.history_text import cell_name, question_on, read_history
from core.workflows.catalogue import load_model
from core.workflows.eligibility import check_eligibility
from core.workflows.saved_case import case_as_file, read_case
from tests.consulting import ask, said

EARLIER = "14/03/2026 2.1\n14/06/2026 2.3\n14/09/2026 2.5\n"
HEADER = "SMITHERS, Quentin   MRN 7654321   DOB 23/03/1949\n"


def read(text, side=None):
    return read_history(text, load_model("nmcrpc", "trials").card.inputs, side)


def cells(text, side=None):
    return [tuple(row.cells.values()) for row in read(text, side).rows.values()]


def questions(text):
    return [asked for row in read(text).rows.values() if (asked := question_on(row))]


@pytest.mark.parametrize(
    "text",
    [
        "Date\tPSA (ng/mL)\n2023-01-15\t<0.1\n2023-04-15\t1.5\n2023-07-15\t3",
        "15.01.2023; < 0,1\n15.04.2023; 1,5\n15.07.2023; 3,0",
        "2023-01-15,<0.1\n2023-04-15,1.5\n2023-07-15,3",
        "3.0 ng/mL H 07/15/2023\n1.5 ng/mL 04/15/2023\n<0.1 ng/mL 01/15/2023",
        "PSA less than 0.1 Jan 15, 2023\nPSA 1.5 Apr 15, 2023\nPSA 3 Jul 15, 2023",
        "15 Jan 2023\n<0.1\n15 Apr 2023\n1.5\n15 Jul 2023\n3",
        "PSA <0.1\n15 Jan 2023\n\nPSA 1.5\n15 Apr 2023\n\nPSA 3\n15 Jul 2023",
        "Component 15/01/2023 15/04/2023 15/07/2023\nALP 80 88 90\nPSA 0.0 - 4.0 <0.1 1.5 3.0 (H)",
        "His PSA was <0.1 on 15 Jan 2023, 1.5 on 15 Apr 2023 and 3 on 15 Jul 2023.",
        "MRN,Collected,Test,Result,Units\n7,2023-01-15,PSA total,<0.1,ng/mL\n"
        "7,2023-04-15,ALP,88,U/L\n7,2023-04-15,PSA total,1.5,ng/mL\n7,2023-07-15,PSA,3,ng/mL",
        """DOB: 3 May 1950
        Collected: 15 Jan 2023 08:15
        PSA, total   <0.1 µg/L   (0.0-4.0)
        Specimen collected 15 Apr 2023 1430, by ward nurse
        Free PSA 0.3 ng/mL
        Prostate specific antigen (PSA) 1.5 ng/mL  <4.0
        15-Jul-2023 Creatinine 88
        15-Jul-2023 PSA: 3.0 H  0.0 - 4.0""",
    ],
)
def test_one_history_however_it_is_written(text):
    histories = read_histories(read(text).table)
    assert histories.psa.tolist() == pytest.approx([0.1, 1.5, 3], abs=1e-12)
    assert histories.undetectable.tolist() == [True, False, False]
    assert (histories.day - histories.day[0]).tolist() == [0, 90, 181]


@pytest.mark.parametrize(
    "last",
    [
        "Collected 14/12/2026 PSA 9.8 ng/mL Abnormal",
        "14/12/2026 Na 140 K 4.1 PSA 9.8H ALP 88",
        "Collected 14/12/2026\nSodium 140 mmol/L\nPSA 9.8H\nALP 88",
        "14/12/2026 PSA (Roche Elecsys, 3rd gen) 9.8 ng/mL ref <4.0",
        "Collected 14/12/2026\nPSA\nYour value\n9.8 ng/mL\nReported 16/12/2026",
        "14/12/2026 PSA 9.8* - 0.0-4.0 free PSA 1.1 (11%)",
        "14/12/2026 9.8 rechecked",
        "14/12/2026 PSA (free and total) 9.8 ng/mL",
        "14/12/2026 PSA Free 1.1 Total 9.8",
        "Collected 14/12/2026\nPSA, Free and Total\nTotal 9.8 ng/mL\nFree 1.1 ng/mL",
        "14.12.2026 PSA gesamt 9,8 ng/ml\n14.12.2026 PSA frei 1,1 ng/ml",
        "14-Dec-2026 Prostate specific antigen (43Z2) 9.8 ug/L",
        "Collected 14/12/2026\nProstate Specific Ag 01 9.8 High 2.5 14/09/2026 ng/mL 0.0-4.0",
        "Collected 14/12/2026\nPSA\nNormal range: below <4.00 ng/mL\nValue\n9.8",
    ],
)
def test_a_flagged_last_result_is_not_lost(trials, last):
    advice = ask(trials, {}, read(HEADER + EARLIER + last).table)
    assert advice.patient["psadt_months"][0] == pytest.approx(4.4, abs=0.05)
    assert advice.recommended == "intensified"


@pytest.mark.parametrize(
    "last",
    [
        "PSA 9.8",
        "today 9.8",
        "Clinic date 14/12/2026\nUnfortunately it has now risen to 9.8 in spite of that.",
        "14/12/2026 PSA doubling time 4 months, latest 9.8",
        "14/12/2026 rescan if PSA >20",
        "14/12/2026 Testosterone 11.2",
        "14/12/2026 ADT holiday",
        "14/12/2026 PSA pending",
        "14/12/2026 PSA 9.8 12.1",
        "14/12/2026 PSA went from 2.5 to 9.8",
        "14/12/2026 PAS 9.8 ng/mL",
        "14/12/2026 repeat 9.8",
        "14/12/2026 PSA 9800 pg/mL",
        "Collected December 2026\nPSA 9.8",
        "Phoned in\n14/12/2026 9.8",
        "Clinical details: on enzalutamide",
        "14/12/2026 PSA 9.8 stopped goserelin",
    ],
)
def test_no_advice_while_a_line_is_unaccounted_for(last):
    (asked,) = questions(text := EARLIER + last)
    assert asked.startswith(f"Line {len(text.splitlines())} ")
    with pytest.raises(InputError, match="Complete its row"):
        read(text).table  # noqa: B018


def test_a_row_can_be_completed_or_left_out_and_that_outlasts_an_added_line():
    history = read(text := EARLIER + "PSA 9.8\n15/12/2026 PSA pending")
    undated, pending = list(history.rows)[3:]
    form = {cell_name(undated, "date"): "14/12/2026", cell_name(pending, "used"): False}
    later = read(text + "\n20/12/2026 10").corrected(form).table
    assert later.find("psa").tolist() == ["2.1", "2.3", "2.5", "9.8", "10"]
    assert len(read("14/12/2025 1.5\n" + text).corrected(form).table) == 5


def test_dates_that_could_stand_above_or_below_bring_a_question():
    text = "20/12/2026\nPSA 2\n14/06/2026\nPSA 4\n14/12/2026"
    assert read(text).asks_side and cells(text) == [("?", "2"), ("?", "4")]
    assert cells(text, "below") == [("14/06/2026", "2"), ("14/12/2026", "4")]
    assert cells(text, "above") == [("20/12/2026", "2"), ("14/06/2026", "4")]
    assert cells(f"Printed {text}") == cells(text, "below")


@pytest.mark.parametrize(
    "text",
    [
        "PSA\n15/01/2024 3\n15/04/2024 4\nHaemoglobin\n15/04/2024 13.1",
        "ALP\n15/01/2024 82\nPSA\n15/01/2024 3\n15/04/2024 4",
        "DOB: 14/03/1950 Collected: 15/01/2024\nPSA 3\nCollected: 15/04/2024\nPSA 4",
        "Quentin Smithers 14/03/50 7654321\nPSA 3\n15/01/2024\nPSA 4\n15/04/2024",
        "15/01/2024 PSA 3\n15/04/2024 PSA 4\n22/04/2024 repeat PSA in 3 months",
        "15/01/2024 PSA 3\nCollected 15/04/2024\nAge-specific PSA upper limit 6.5\nPSA 4",
        "15/01/2024 PSA 3\n15/04/2024 PSA 4\n15/04/2024 PSA doubling time 7.2, PSA density 0.1",
        "Smithers, Q (23/04/49) 943 476 5919\n1. 15/01/2024 3\n2. 15/04/2024 4",
        "Date\tPrevious PSA\tPSA\n15/01/2024\t2\t3\n15/04/2024\t3\t4\nSmithers\tMRN 7654321",
        "Date\tPSA\tDate\tPSA\n15/01/2024\t3\t15/04/2024\t4",
        "Report date,Sample date,PSA\n18/01/2024,15/01/2024,3\n18/04/2024,15/04/2024,4",
        "Date\tPSA\n15/01/2024\t3\n15/04/2024\t4\n\nDate\tALP\n15/04/2024\t88",
        "Results for the clinic\n15/01/2024 3\n15/04/2024 4",
    ],
)
def test_other_figures_are_not_taken_for_psa(text):
    assert cells(text) == [("15/01/2024", "3"), ("15/04/2024", "4")]


@pytest.mark.parametrize("drug", ["daro", "enzalutimide", "Apalutamid", "Zoladex + Nubeqa"])
def test_a_drug_is_known_however_it_is_spelled_and_a_name_beside_it_is_dropped(trials, drug):
    history = read(f"Date\tPSA\tTreatment\n14/06/2026\t4\n14/12/2026\t9\t{drug} (Smithers)")
    assert "already on" in ask(trials, {}, history.table).reason
    assert "smithers" not in str(history).lower()


def test_a_rise_off_adt_does_not_count(trials):
    text = "14/03/2026 2 none\n14/06/2026 4\n14/09/2026 8\n14/12/2026 16 ADT"
    assert "two dates or more" in said(ask(trials, {}, read(text).table))


def test_a_treatment_is_read_but_its_dose_is_no_psa():
    text = "2023-01-15 40 none\n2023-03-15 10.8 mg goserelin\n2023-04-15, 4, ADT + enzalutamide"
    assert cells(text) == [
        ("2023-01-15", "40", "none"),
        ("2023-03-15", "goserelin"),
        ("2023-04-15", "4", "adt + enzalutamide"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Date\tPSA\tTestosterone\n14/06/2026\t4\t12\n14/12/2026\t9\t369",
        "Date\tPSA (µg/L)\tTestosterone (nmol/L)\n14/06/2026\t4\n14/12/2026\t9\t12.8",
        "Lab\nSample date;Total PSA;Testosterone;Unit\n14/06/2026;4;;\n14/12/2026;9;12,8;nmol/L",
        "Date\tPSA\n14/06/2026\t4\n14/12/2026\t9\n\nDate\tTestosterone\n14/12/2026\t369",
        "Date\tPSA\tT\n14/06/2026\t4\n14/12/2026\t9\t369",
        "14/06/2026 PSA 4\n14/12/2026 PSA 9 T 369",
        "Date PSA Testosterone\n14/06/2026 4 12\n14/12/2026 9 369",
        "14/06/2026 PSA 4\nCollected 14/12/2026\nTestosterone 12.8 H 8.6-29 nmol/L\nPSA 9",
    ],
)
def test_testosterone_is_read_beside_psa_in_its_own_unit(trials, text):
    history = read(text).table
    man = check_eligibility(trials, history).patients
    assert man["psa"][0] == 9 and "not nmCRPC" in ask(trials, {}, history).reason
    assert man["testosterone"][0] == pytest.approx(369, abs=0.5)


def test_an_uploaded_report_or_workbook_is_read_like_pasted_text(tmp_path):
    expected = [("2026-06-14", "4.5"), ("2026-12-14", "9.5")]
    report = HEADER + "Collected 2026-06-14\nPSA 4.5 µg/L\nCollected 2026-12-14\nPSA 9.5 µg/L"
    for encoding in ("utf-8", "utf-16"):
        assert cells(history_as_text("report.txt", report.encode(encoding))) == expected
    days = pd.to_datetime(["2026-06-14", "2026-12-14"])
    sheet = pd.DataFrame({"Name": "Smithers", "Date": days, "PSA": [4.5, 9.5]})
    sheet.to_excel(file := tmp_path / "man.xlsx", index=False)
    text = history_as_text(file.name, file.read_bytes())
    assert cells(text) == expected and read(text).unread_columns == ["Name"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EARLIER + "14/09/2026 0.4", "lines 3 and 4 give very different results"),
        ("Dear colleague", "no line has a date"),
        ("2024-01-01 PSA " + "1" * 30_000, "2,000 in one line"),
        ("2024-01-01 4\n" * 301, "the limit is 300"),
        ("MRN,date,psa\n1,2024-01-01,4\n2,2024-06-01,8", "more than one patient"),
        (f"{HEADER}{EARLIER}DOB 24/04/1951\n14/12/2026 9", "more than one patient"),
    ],
)
def test_unusable_text_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text).table  # noqa: B018


def test_a_saved_case_keeps_the_corrected_table_and_not_the_text(trials):
    text = HEADER + EARLIER + "Smithers 7654321 PSA 9.8"
    corrected = {cell_name(list(read(text).rows)[-1], "date"): "14/12/2026"}
    file = case_as_file([trials], {"history": text, "gleason": "8"} | corrected, date(2026, 12, 20))
    values = read_case(file).values
    assert not any(word in json.dumps(values).lower() for word in ("smithers", "7654321", "1949"))
    assert cells(values["history"]) == cells(EARLIER + "14/12/2026 9.8") and len(values) == 2


NAMES = ["PSA", "PSA, Total", "Total PSA", "tPSA", "Prostate Specific Antigen", "P.S.A.", "PSA:"]
NAMES += ["PSA (serum)", "PSA, diagnostic", "Prostate-specific Ag", "PSA ultrasensitive"]
FLAGS = ["", "H", " H", " (H)", "*", " High", " Abnormal", " HH", " A", " ↑", " Critical, phoned"]
RANGES = ["", " 0.0-4.0", " (0 - 6.5)", " <4.0", " Ref: <4.00", " [0.27-4.42]"]
OTHERS = ["Sodium 140 mmol/L", "ALP 88", "Hb 13.1 g/dL L", "Free PSA 0.4 ng/mL", "Zinc 11 umol/L"]
OTHERS += ["Ferritin 120 ng/mL", "K 4.1", "eGFR >60", "Vitamin D 31 ng/mL", "MCV 91.5 fL 80-100"]
TITLES = [HEADER, "Pathology report\n", "Printed 20/12/2026 09:14\n", "Age 77  Ward 12\n"]
TITLES += ["Smithers Q  23/03/1949\n", "Clinic of 20/12/2026\n", "Test  Result  Units  Range\n"]


def generated_report(rng):
    """Its text, and each PSA's line, date and value."""
    lines, truth = "".join(rng.sample(TITLES, rng.randrange(4))).splitlines(), []
    layout = rng.choice(["before", "after", "above", "below"])
    label = rng.choice(["", "Collected ", "Date: ", "Specimen taken on "])
    spelling = rng.choice(["%d/%m/%Y", "%Y-%m-%d", "%d %b %Y", "%b %d, %Y", "%d-%b-%y"])
    day = date(2024, 1, 1)
    for _ in range(rng.randint(1, 6)):
        day += timedelta(rng.randint(20, 120))
        written, value = day.strftime(spelling), f"{rng.uniform(0.2, 60):.{rng.randint(1, 2)}f}"
        dated = label + written + rng.choice(["", " 08:15"])
        unit = rng.choice(["", " ng/mL", " µg/L", "ng/ml"])
        gap = rng.choice([" ", " ", "\t", "   ", "\n" if layout in ("above", "below") else " "])
        flag = rng.choice(FLAGS)
        result = value + (flag + " " + unit.strip() if rng.random() < 0.5 else f"{unit} {flag}")
        test = rng.choice(NAMES) + gap + result + rng.choice(RANGES)
        first, last = (rng.sample(OTHERS, rng.randrange(3)) for _ in range(2))
        block = {
            "before": ["  ".join([dated, *first, test, *last])],
            "after": [*first, f"{test}  {dated}", *last],
            "above": [dated, *first, test, *last],
            "below": [*first, test, *last, dated],
        }[layout]
        block = "\n".join(block).splitlines()
        own = next(n for n, line in enumerate(block, len(lines) + 1) if result in line)
        truth.append((own, written, value))
        lines += [*block, *rng.choice([[], [""], [f"Reported {day + timedelta(2)}", "-----"]])]
    return "\n".join(lines), truth, layout


def test_every_psa_in_a_generated_report_is_read_rightly_or_listed():
    rng, results, read_whole = random.Random(0), 0, 0
    for _ in range(600):
        text, truth, layout = generated_report(rng)
        history = read(text)
        if history.asks_side:
            assert layout in ("above", "below"), text
            history = read(text, layout)
        rows = [row for row in history.rows.values() if "psa" in row.cells]
        found = {(row.line, row.cells["date"], row.cells["psa"]) for row in rows}
        listed = {row.line for row in rows if question_on(row)}
        assert all(each in found or each[0] in listed for each in truth), text
        assert {each for each in found if "?" not in each} <= set(truth), text
        assert "Smithers" not in str(found) and "1949" not in str(found)
        results += len(truth)
        read_whole += len(found.intersection(truth))
    # Listing everything would pass the rest.
    assert read_whole > 0.9 * results

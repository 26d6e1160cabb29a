"""Small workbooks that would fill the memory if they were laid out. A benchmark uses them too."""

import io

import xlsxwriter

ROWS = [["patient_id", "age", "sex", "stage", "site"], ["P1", 67, "male", "III", "colon"]]


def workbook_with(write):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Patients")
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        write(book, sheet)
    return data.getvalue()


def stray_cell(cell, patients=0):
    def write(_, sheet):
        for number in range(patients):
            sheet.write_row(number + 2, 0, [f"P{number + 2}", *ROWS[1][1:]])
        sheet.write(cell, "x")

    return workbook_with(write)


def one_long_text(rows):
    def write(_, sheet):
        for number in range(rows):
            sheet.write_row(number + 2, 0, [text] * 7)

    text = "a" * 32_000
    return workbook_with(write)

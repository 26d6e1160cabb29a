"""Small workbooks that would fill the memory if they were laid out. A benchmark uses them too."""

import io
import zipfile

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


def open_document(gap=0):
    """With a stray cell after `gap` empty rows."""

    def row(cells):
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(text.format, cells))}</table:table-row>"

    rows, data = list(map(row, ROWS)), io.BytesIO()
    if gap:
        empty = f'<table:table-row table:number-rows-repeated="{gap}"><table:table-cell/>'
        rows += [empty, "</table:table-row>", row("x" * 40)]
    with zipfile.ZipFile(data, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="S">{"".join(rows)}</table:table>')
    return data.getvalue()

"""An uploaded history as text, which is then read like pasted text."""

import csv
import io
from pathlib import Path

from ....patients.delimited import as_text_of
from ....patients.files import read_bytes
from .rules import HISTORY_COLUMNS


def history_as_text(name: str, data: bytes) -> str:
    if Path(name).suffix.lower() in (".txt", ".csv", ".tsv"):
        return as_text_of(data)
    table, text = read_bytes(name, data, HISTORY_COLUMNS), io.StringIO()
    rows = (
        [str(cell).removesuffix(" 00:00:00") for cell in row]
        for row in zip(*table.columns, strict=True)
    )
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([table.names, *rows])
    return text.getvalue()

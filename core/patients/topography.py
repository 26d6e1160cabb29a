"""ICD-O-3 topography codes, which say where a tumour began."""

import re

from .spelling import Cell
from .table import Table, as_text, cells_that, count_cells

_HEADER = re.compile(r"(^|_)(primary_site|topo|icd_?(10|o_3)_(code|site))")


def topography(cell: Cell) -> str | None:
    """C18.7, from "C18.7-Sigmoid colon", "C187" or "187"."""
    code = re.match(r"C?(\d\d)\.?(\d)(?!\d)|C(\d\d)(?![\d.])", as_text(cell))
    return None if not code else f"C{code[3]}" if code[3] else f"C{code[1]}.{code[2]}"


def without_other_sites(table: Table, covered: str, organ: str) -> Table:
    """Reject the rows whose coded primary site does not match the pattern `covered`."""

    def is_elsewhere(cell: Cell) -> bool:
        return bool((code := topography(cell)) and not re.match(covered, code))

    for name, column in zip(table.keys, table.columns, strict=True):
        if (
            _HEADER.search(name)
            and "surg" not in name
            and any(map(topography, count_cells(column)))
        ):
            cause = f"this model covers only cancers that began in {organ}"
            table = table.rejecting(table.sources(name)[0], cause, cells_that(is_elsewhere, column))
    return table

"""Translate a SEER*Stat case listing into Oncurve's names and values.

Headers are matched by their start, because the years in them change between releases. A value that
is not recognised is left as it is, so that its row is rejected with the value named.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .morphology import histology_of
from .spelling import Cell, key, means_unknown, tnm_spellings
from .table import Column, Table, as_text, distinct_cells

Translate = Callable[[str], str]

_REWRITTEN = re.compile(r"\d+\.00?|\d(\.\d+)?[eE]\+?\d\d?", re.ASCII)
_OWN_HEADERS = re.compile(
    r"age_recode|vital_status_recode|derived_(ajcc|eod|seer)|primary_site_labeled|race_recode"
    r"|seer_|icd_o_3_hist|histologic_type_icd|regional_nodes_|cs_(extension|tumor|site)|rx_summ|site_recode"
)


@dataclass(frozen=True)
class Variable:
    name: str
    # By a pattern for the start of the header, the best first. A row takes the first filled in.
    sources: dict[str, Translate]
    # What the user should know about the translation.
    note: str = ""


def by_ranges(ranges: dict[tuple[int, int], str], otherwise: str | None = None) -> Translate:
    """For numeric codes. Each range includes its ends."""

    def translate(cell: str) -> str:
        code = int(cell) if re.fullmatch(r"[0-9]{1,9}", cell) else -1
        found = (value for (low, high), value in ranges.items() if low <= code <= high)
        return next(found, cell if otherwise is None else otherwise)

    return translate


def _age(cell: str) -> str:
    years = re.fullmatch(r"(\d{1,3})\+?(?: years)?", cell, re.ASCII)
    return cell if not years else "" if years[1] == "999" else str(int(years[1]))


def _age_in_band(cell: str) -> str:
    if band := re.fullmatch(r"(\d\d)-(\d\d) years", cell, re.ASCII):
        return f"{(int(band[1]) + int(band[2])) / 2:g}"
    # The band's numeric code must not pass for an age.
    return _age(cell) if cell.endswith("years") else f"age band {cell}"


def _middle_of_month(cell: str) -> str:
    return cell if not cell.isdecimal() else "" if cell == "9999" else f"{int(cell)}.5"


def _stage(cell: str) -> str:
    return "" if key(cell) in ("unk_stage", "88", "99", "not_applicable") else cell


def _category(cell: str, letter: str) -> str:
    """ "pT2a" and "c2A" are 2, and NX is unknown."""
    spellings = tnm_spellings(cell, letter)
    return _stage(cell) if spellings is None else spellings[-1][1:] if spellings else ""


def histology(of_lung: bool, note: str) -> Variable:
    def translate(cell: str) -> str:
        return histology_of(cell, of_lung) or cell

    headers = ("histologic_type_icd", "icd_o_3_hist_behav")
    return Variable("histology", dict.fromkeys(headers, translate), note)


def by_surgery_code(ranges: dict[tuple[int, int], str]) -> dict[str, Translate]:
    """From 2023 the codes are written A300 or B300 for 30. Any other code is unknown."""

    def translate(cell: str) -> str:
        newer = re.fullmatch(r"[AB](\d\d)\d", cell, re.ASCII)
        return by_ranges(ranges, "")(newer[1] if newer else cell)

    return {"rx_summ.{1,3}surg_prim_site": translate}


_NODES = by_ranges({(95, 99): ""})
_NODE_NOTE = "codes 95 to 99 are unknown"
_STAGE_HEADERS = (
    "derived_eod_2018_stage_group",
    "derived_seer_cmb_stg_grp",
    "7th_edition_stage_group",
    "derived_ajcc_stage_group_7th",
    "derived_ajcc_stage_group_6th",
)
COMMON = [
    Variable(
        "age",
        {
            "age_recode_with_single_ages": _age,
            "age_at_diagnosis$": _age,
            "age_recode": _age_in_band,
        },
        "90+ counts as 90, and a band as its middle",
    ),
    Variable("sex", {"sex$": by_ranges({(1, 1): "male", (2, 2): "female"})}),
    Variable(
        "stage", dict.fromkeys(_STAGE_HEADERS, _stage), "the latest edition that is filled in"
    ),
    Variable("nodes_examined", {"regional_nodes_examined": _NODES}, _NODE_NOTE),
    Variable("nodes_positive", {"regional_nodes_positive": _NODES}, _NODE_NOTE),
    Variable(
        "time_months",
        {"survival_months$": _middle_of_month},
        "whole months are rounded down, so each counts as its middle",
    ),
    # Its numeric codes have changed between releases, so the user must say what they mean.
    Variable("vital_status", {"vital_status_recode": str}),
]
TNM = [
    Variable(
        f"{letter}_stage",
        dict.fromkeys(
            (
                f"derived_eod_2018_{letter}_",
                f"derived_seer_combined_{letter}_2",
                f"derived_ajcc_{letter}_7th",
                f"derived_ajcc_{letter}_6th",
            ),
            partial(_category, letter=letter),
        ),
    )
    for letter in "tnm"
]


def translate_listing(table: Table, own: Sequence[Variable]) -> Table:
    """Any other table is returned as it is. A variable takes the place of its sources."""
    if sum(bool(_OWN_HEADERS.match(name)) for name in table.keys) < 2:
        return table
    made: dict[int, list[tuple[str, Column]]] = {}
    notes, sources = ["Read as a SEER*Stat case listing."], {}
    for variable in (*COMMON, *own):
        places: dict[int, Translate] = {}
        for start, translate in variable.sources.items():
            for place, name in enumerate(table.keys):
                if re.match(start, name):
                    places.setdefault(place, translate)
        others = [name for place, name in enumerate(table.keys) if place not in places]
        if places and variable.name not in others:
            for place in places:
                made.setdefault(place, [])
            made[min(places)].append((variable.name, _first_filled(table, places)))
            sources[variable.name] = tuple(table.names[place] for place in places)
            notes += [f"{variable.name}: {variable.note}."] * bool(variable.note)
    pairs = enumerate(zip(table.names, table.columns, strict=True))
    columns = [each for place, pair in pairs for each in made.get(place, [pair])]
    translated = replace(table, names=[n for n, _ in columns], columns=[c for _, c in columns])
    return translated.noting(sources=sources, notes=(*table.provenance.notes, *notes))


def _as_code(cell: Cell) -> str:
    """Another program may have saved 30 as 30.0 or 3E+01."""
    text = as_text(cell)
    return as_text(float(text)) if _REWRITTEN.fullmatch(text) else text


def _first_filled(table: Table, places: dict[int, Translate]) -> Column:
    filled = np.full(len(table), "", dtype=object)
    for place, translate in places.items():
        cells, rows = distinct_cells(table.columns[place])
        values = ["" if means_unknown(cell) else translate(_as_code(cell)) for cell in cells]
        filled = np.where(filled == "", np.array(values, dtype=object)[rows], filled)
    return filled

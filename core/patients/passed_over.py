"""Unread columns that may hold an input which the table seems to lack."""

import re
from collections.abc import Collection, Mapping, Sequence

from .inputs import ChoiceInput, Input
from .resemblance import gist, named_like
from .spelling import Cell, key, means_unknown
from .table import Column, count_cells
from .targets import Counts, choice_of, fit

_NEGATIVE = re.compile(r"(no|not|none|never|neg|negative|absent|normal|false|n|0|wild_?type)(_.*)?")
_ACRONYM = re.compile(r"\b[A-Z]{2}[A-Z\d]+\b")
_STEM = 5
_ROWS_SAMPLED, _MOST_VALUES = 2_000, 200


def category_counts(columns: Mapping[str, Column]) -> dict[str, Counts]:
    """Of each column, its known values. One with a great many is only sampled."""
    found: dict[str, Counts] = {}
    for header, column in columns.items():
        counts = count_cells(column[:: -(-len(column) // _ROWS_SAMPLED)])
        if len(column) > _ROWS_SAMPLED and len(counts) <= _MOST_VALUES:
            counts = count_cells(column)
        found[header] = {cell: rows for cell, rows in counts.items() if not means_unknown(cell)}
    return found


def looks_like(field: Input, header: str, counts: Counts) -> bool:
    """As a column `pStage` of stages does."""
    if not isinstance(field, ChoiceInput) or len(counts) > _MOST_VALUES:
        return False
    # One word, such as "surgery", is in many a header whose answers are yes or no.
    is_telling = "_" in field.name or not field.is_yes_or_no
    is_near = (is_telling and field.name in key(header)) or named_like(field, header)
    return bool(is_near) and (found := fit(field, counts)).read > found.unread


def may_exclude(field: Input, excluding: Collection[str], header: str, counts: Counts) -> bool:
    """Whether the column may give an answer to `field` that means no figure."""
    if not isinstance(field, ChoiceInput):
        return _is_about(field, header) and any(re.search(r"\d", str(cell)) for cell in counts)
    if not field.is_yes_or_no:
        return len(counts) <= _MOST_VALUES and _names_choice(field, excluding, counts)
    # "No" to `long_wait_for_surgery` does not deny surgery, as "yes" to `bone_mets` affirms them.
    if not _is_about(field, header) or ("yes" not in excluding and len(gist(header)) > 2):
        return False
    return any(
        ("no" if _NEGATIVE.fullmatch(key(c)) else "yes") in excluding for c in _answers(counts)
    )


def _answers(counts: Counts) -> Sequence[Cell]:
    """A measurement or a risk is no answer to a question."""
    return [cell for cell in counts if not re.fullmatch(r"\d*[.,]\d*[1-9]\d*", str(cell))]


def _is_about(field: Input, header: str) -> bool:
    """It has the last word of the input's name, two of its words, or a term from its help."""
    said = {word[:_STEM] for word in gist(header, keeping="cancer")}
    own = [word[:_STEM] for word in gist(field.name, keeping="cancer") if word != "history"]
    terms = [term.lower().rstrip("0123456789") for term in _ACRONYM.findall(field.help)]
    by_term = any(word.rstrip("0123456789") in terms for word in gist(header))
    # `cancer_type` is about this cancer, and not an earlier one.
    by_last = bool(own) and own[-1] in said - {"cancer"}
    return by_term or by_last or len(said.intersection(own)) > 1


def _names_choice(field: ChoiceInput, excluding: Collection[str], counts: Counts) -> bool:
    """A number could be anything, and a short word counts only among others of its kind."""
    worded = {cell: rows for cell, rows in counts.items() if re.search("[a-z]", key(cell))}
    named = [cell for cell in worded if choice_of(field, cell) in excluding]
    if any(len(key(cell)) > 4 for cell in named):
        return True
    return bool(named) and 2 * fit(field, worded).read > sum(counts.values())

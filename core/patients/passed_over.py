"""Unread columns that may hold an input which the table seems to lack."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from string import digits

from .inputs import ChoiceInput, Input
from .resemblance import gist, named_like
from .spelling import key, means_unknown
from .table import Column, count_cells, evenly, name_key
from .targets import Counts, choice_of, fit

_NEGATIVE = re.compile(
    r"(no|not|none|never|neg|negative|absent|normal|false|n|0|[cp]?m[0x]|wild_?type)(_.*)?"
)
# "No" to `emergency_surgery` does not deny surgery.
_NARROWING = {"previous", "repeat", "emergency", "urgent", "elective", "open", "laparoscopic"}
_ACRONYM = re.compile(r"\b[A-Z]{2}[A-Z\d]+\b")
_MEASUREMENT = re.compile(r"\d*[.,]\d*[1-9]\d*")
_STEM = 5
_ROWS_SAMPLED, _MOST_VALUES = 2_000, 200


@dataclass(frozen=True)
class UnreadColumn:
    header: str
    column: Column

    @cached_property
    def counts(self) -> Counts:
        """Of its known values. A column with a great many is only sampled."""
        counts = count_cells(evenly(self.column, _ROWS_SAMPLED))
        if len(self.column) > _ROWS_SAMPLED and len(counts) <= _MOST_VALUES:
            counts = count_cells(self.column)
        return {cell: rows for cell, rows in counts.items() if not means_unknown(cell)}

    def looks_like(self, field: Input) -> bool:
        """As a column `pStage` of stages does."""
        if not isinstance(field, ChoiceInput):
            return False
        # One word, such as "surgery", is in many a header whose answers are yes or no.
        is_telling = "_" in field.name or not field.is_yes_or_no
        if not (
            (is_telling and field.name in name_key(self.header)) or named_like(field, self.header)
        ):
            return False
        return (found := fit(field, self.counts)).read > found.unread

    def may_exclude(self, field: Input, excluding: Collection[str]) -> bool:
        """Whether it may give an answer to `field` that means no figure."""
        if not isinstance(field, ChoiceInput):
            return self._is_about(field) and any(re.search(r"\d", str(c)) for c in self.counts)
        if not field.is_yes_or_no:
            return self._names_choice(field, excluding)
        # "No" to `long_wait_for_surgery` does not deny surgery; "yes" to `bone_mets` affirms.
        said = gist(self.header)
        if "yes" not in excluding and (len(said) > 2 or _NARROWING.intersection(said)):
            return False
        if not (self._is_about(field) or named_like(field, self.header)):
            return False
        answers = (key(cell) for cell in self.counts if not _MEASUREMENT.fullmatch(str(cell)))
        return any(("no" if _NEGATIVE.fullmatch(each) else "yes") in excluding for each in answers)

    def _is_about(self, field: Input) -> bool:
        """It has the last word of the input's name, two of its words, or a term from its help."""
        said = {word[:_STEM] for word in gist(self.header, keeping="cancer")}
        own = [word[:_STEM] for word in gist(field.name, keeping="cancer") if word != "history"]
        terms = [term.lower().rstrip(digits) for term in _ACRONYM.findall(field.help)]
        by_term = any(word.rstrip(digits) in terms for word in gist(self.header))
        # `cancer_type` is about this cancer, and not an earlier one.
        by_last = bool(own) and own[-1] in said - {"cancer"[:_STEM]}
        return by_term or by_last or len(said.intersection(own)) > 1

    def _names_choice(self, field: ChoiceInput, excluding: Collection[str]) -> bool:
        """A short word or a morphology code counts only among its kind; another number, never."""
        if self.column.dtype.kind in "iufM" or len(self.counts) > _MOST_VALUES:
            return False
        worded = {
            cell: rows
            for cell, rows in self.counts.items()
            if re.search(r"[a-z/]|^8\d{3}", str(cell).lower())
        }
        named = [cell for cell in worded if choice_of(field, cell) in excluding]
        if any(len(key(cell)) > 4 for cell in named):
            return True
        return bool(named) and 2 * fit(field, worded).read > sum(self.counts.values())

"""Published figures, as the files in `tables/` hold them and the `published` card keeps them."""

import csv
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError

from ....errors import InputError
from ....record import Record
from .epic import DOMAINS
from .inputs import TREATMENT

TABLES = Path(__file__).parents[1] / "tables"


class Citation(Record):
    source: str
    short: str
    citation: str
    population: str = ""


class Change(Record):
    """A domain under a treatment. Without a row, there is no evidence."""

    domain: str
    treatment: str
    source: str
    # A reference is the group that the row's other changes are measured from.
    kind: Literal["measured", "reference", "words"]
    points: float | None = None
    low: float | None = None
    high: float | None = None
    # The baseline scores to which `points` may be added. Other men get the remark.
    from_baseline: float = 0
    to_baseline: float = 100
    remark: str = ""


class Difference(Record):
    """One treatment against another, from a study whose figures are never added to a baseline."""

    domain: str
    treatment: str
    against: str
    source: str
    points: float
    low: float
    high: float


class Share(Record):
    """The men of a group who gave an answer."""

    source: str
    series: Literal["trial", "paired", "every visit", "cohort"]
    group: str
    answer: str
    treatment: str
    month: int
    percent: float = Field(ge=0, le=100)
    men: int | None = None

    @property
    def chance(self) -> float:
        return round(self.percent / 100, 6)


class Evidence(Record):
    sources: list[Citation]
    changes: list[Change]
    differences: list[Difference]
    shares: list[Share]

    @classmethod
    def read(cls, folder: Path = TABLES) -> Self:
        tables = {}
        for name in cls.model_fields:
            with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
                tables[name] = [{k: v for k, v in row.items() if v} for row in csv.DictReader(file)]
        treatments = [choice.value for choice in TREATMENT.choices]
        allowed: dict[str, list[Any]] = {
            "source": [row.get("source") for row in tables["sources"]],
            "domain": list(DOMAINS),
            "treatment": treatments,
            "against": treatments,
        }
        for name, rows in tables.items():
            for number, row in enumerate(rows, 2):
                for column in row.keys() & allowed.keys():
                    if row[column] not in allowed[column]:
                        raise InputError(f"{name}.csv: in row {number}, the {column} is unknown.")
        try:
            return cls.model_validate(tables)
        except ValidationError as error:
            fault = error.errors()[0]
            table, place, field = fault["loc"][:3]
            raise InputError(
                f"{table}.csv: in row {int(place) + 2}, {field}: {fault['msg']}."
            ) from None

    def cite(self, source: str) -> Citation:
        return next(each for each in self.sources if each.source == source)

    def change(self, domain: str, treatment: str) -> Change | None:
        rows = (c for c in self.changes if (c.domain, c.treatment) == (domain, treatment))
        return next(rows, None)

    def where(self, **wanted: object) -> list[Share]:
        return [s for s in self.shares if all(getattr(s, k) == v for k, v in wanted.items())]

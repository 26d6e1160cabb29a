"""Published figures, as the files in `evidence/` hold them and the `published` card keeps them."""

from typing import Annotated, Literal, Self

from pydantic import Field

from ....record import Record
from ...evidence import Citation, Cited, citations, read_evidence
from .epic import DOMAINS
from .inputs import TREATMENT

_TOOL = "quality-of-life"
_Domain = Annotated[str, Field(pattern=f"^({'|'.join(DOMAINS)})$")]
_Treatment = Annotated[str, Field(pattern=f"^({'|'.join(TREATMENT.values)})$")]


class Change(Cited):
    """A domain under a treatment. Without a row, there is no evidence."""

    domain: _Domain
    treatment: _Treatment
    # A reference is the group that the row's other changes are measured from.
    kind: Literal["measured", "reference", "words"]
    points: float | None = None
    low: float | None = None
    high: float | None = None
    # The baseline scores to which `points` may be added. Other men get the remark.
    from_baseline: float = 0
    to_baseline: float = 100
    remark: str = ""


class Difference(Cited):
    """One treatment against another, from a study whose figures are never added to a baseline."""

    domain: _Domain
    treatment: _Treatment
    against: _Treatment
    points: float
    low: float
    high: float


class Share(Cited):
    """The men of a group who gave an answer."""

    series: Literal["trial", "paired", "every visit", "cohort"]
    group: str
    answer: str
    treatment: _Treatment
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
    def read(cls) -> Self:
        changes = read_evidence(_TOOL, "changes", Change)
        differences = read_evidence(_TOOL, "differences", Difference)
        shares = read_evidence(_TOOL, "shares", Share)
        cited = {row.source for rows in (changes, differences, shares) for row in rows}
        sources = [each for each in citations(_TOOL).values() if each.source in cited]
        return cls(sources=sources, changes=changes, differences=differences, shares=shares)

    def cite(self, source: str) -> Citation:
        return next(each for each in self.sources if each.source == source)

    def change(self, domain: str, treatment: str) -> Change | None:
        rows = (c for c in self.changes if (c.domain, c.treatment) == (domain, treatment))
        return next(rows, None)

    def where(self, **wanted: object) -> list[Share]:
        return [s for s in self.shares if all(getattr(s, k) == v for k, v in wanted.items())]

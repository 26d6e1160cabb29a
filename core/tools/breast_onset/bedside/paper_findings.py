"""The ten features that the paper selected in its own cohort (its Table 3)."""

from ....patients.spelling import key
from ...evidence import Cited, read_evidence


class PaperFinding(Cited):
    # The paper's column, and a plain name for it.
    column: str
    name: str
    label: str
    # Above 0, more of the feature went with earlier onset.
    coefficient: float
    actionable: bool


FINDINGS = read_evidence("breast-onset", "paper_findings", PaperFinding)


def actionable_in_paper(column: str) -> bool:
    """Whether a site's column, such as `selenium_ug_day`, is one of the lifestyle findings."""
    return any(
        finding.actionable and f"{key(column)}_".startswith(f"{key(name)}_")
        for finding in FINDINGS
        for name in (finding.column, finding.name)
    )

"""The ten features that the paper selected in its own cohort (its Table 3)."""

from dataclasses import dataclass

from ....patients.spelling import key

CAUTION = (
    "Exploratory findings from one cohort of 18,288 women in Alberta. They are penalised Cox "
    "coefficients of self-reported, normalised answers, published without intervals. They are no "
    "part of her figure, and no reason to take a supplement or to see less of family and friends."
)


@dataclass(frozen=True)
class PaperFinding:
    # The paper's column, and a plain name for it.
    column: str
    name: str
    label: str
    # Above 0, more of the feature went with earlier onset.
    coefficient: float
    actionable: bool = True


FINDINGS = [
    PaperFinding("BLINE_AGE_AT_BASELINE", "age", "Age at recruitment", 0.3007, actionable=False),
    PaperFinding("CDHQ1_SELENIUM_SPL", "selenium", "Selenium from supplements", -0.0595),
    PaperFinding("HLQ_SPT_11", "social_connection", "Connection with family and friends", 0.0194),
    PaperFinding("CDHQ1_ORANGE_VEG_MYP", "orange_vegetables", "Orange vegetables", -0.0184),
    PaperFinding("CDHQ1_FISH_HI_MYP", "fish", "Fish rich in omega-3", -0.0148),
    PaperFinding("HLQ_FRH_1", "menarche_age", "Age at first period", -0.0117, actionable=False),
    PaperFinding("HLQ_SPT_16", "social_sharing", "Sharing with family and friends", 0.0094),
    PaperFinding("HLQ_FRH_25", "hormone_history", "Past hormone therapy", 0.0055, actionable=False),
    PaperFinding("CDHQ1_WHOLE_GRAIN_MYP", "whole_grain", "Whole grains", 0.0052),
    PaperFinding("CDHQ1_VITAMIN_E_SPL", "vitamin_e", "Vitamin E from supplements", 0.0010),
]


def actionable_in_paper(column: str) -> bool:
    """Whether a site's column, such as `selenium_ug_day`, is one of the lifestyle findings."""
    return any(
        finding.actionable and f"{key(column)}_".startswith(f"{key(name)}_")
        for finding in FINDINGS
        for name in (finding.column, finding.name)
    )

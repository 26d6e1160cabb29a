"""Published figures, each with its source. Those that could not be verified are left out."""

from dataclasses import dataclass

from ....models.validation import Estimate
from .trials import Factor, TrialStructure

CALCULATOR = TrialStructure(
    # The mean over the three trials of -ln(hazard ratio) / ln(ratio of medians).
    shape=1.29,
    # SPARTAN's.
    placebo_median_months=16.2,
    # The DerSimonian-Laird pool of the three trials.
    hazard_ratio=Estimate(value=0.32, low=0.25, high=0.41),
    # SPARTAN's prognostic model. The first share is ARAMIS's, and the Gleason share is assumed.
    factors=[
        Factor(of="psadt_months", cut=6, above=True, hazard_ratio=0.65, share=0.31),
        Factor(of="nodes", cut=0, above=False, hazard_ratio=0.68, share=0.84),
        Factor(of="gleason", cut=7, above=False, hazard_ratio=0.75, share=0.50),
        Factor(of="psa", cut=7.8, above=False, hazard_ratio=0.59, share=0.50),
    ],
)
LOWEST_TRIAL_PSA = 2
CASTRATE_NG_DL = 50

# Median months to metastasis, by the doubling time at which each band starts.
SEARCH_MEDIANS = {0: 9, 3: 19, 9: 40, 15: 50}
SEARCH_SOURCE = "Howard et al., BJU Int 2017, doi:10.1111/bju.13856"

GUIDELINES = (
    "As of 2019, NCCN, AUA and EAU advised adding apalutamide or enzalutamide to ADT at a doubling "
    "time of 10 months or less, with no metastasis on conventional imaging. Darolutamide was "
    "approved in the US that year. Check the current guideline."
)
NO_RANKING = (
    "Read each drug beside its own placebo arm only. The drugs were never compared with each "
    "other, and the placebo arms of PROSPER and ARAMIS reported 44% and 54% fewer side effects "
    "than SPARTAN's (Drago et al., J Clin Oncol 2020;38(6 suppl):318). A side effect that is not "
    "listed is not available here; it is not zero."
)


@dataclass(frozen=True)
class Figure:
    """One result on the drug and on placebo."""

    name: str
    drug: float
    placebo: float
    source: str


@dataclass(frozen=True)
class Trial:
    name: str
    drug: str
    # For metastasis or death. Survival on ADT alone to this power is the drug's own curve.
    metastasis_hazard_ratio: float
    overall_survival: Figure
    # For death, at the final analysis, with its 95% interval where that is available.
    death_hazard_ratio: float
    interval: tuple[float, float] | None
    death_source: str
    # In percent of men, at the primary analysis unless the name says otherwise.
    side_effects: tuple[Figure, ...]


_HUSSAIN = "Hussain et al., N Engl J Med 2018;378:2465, Table 3"
_STERNBERG = "Sternberg et al., N Engl J Med 2020;382:2197"
_SMITH = "Smith et al., N Engl J Med 2018;378:1408"
_SMITH_FINAL = "Smith et al., Apalutamide and Overall Survival in Prostate Cancer, 2020"
_FIZAZI = "Fizazi et al., N Engl J Med 2019;380:1235, as summarised by Altai Oncology"
_FIZAZI_FINAL = "Fizazi et al., N Engl J Med 2020, as reported by Physician's Weekly"
_LABEL = "Nubeqa product information, MIMS Hong Kong"
_REVIEW_2020 = "Review, doi:10.1007/s10147-020-01777-9"
_REVIEW_2021 = "Review, Int J Mol Sci 2021;22:1551, Table 1"
_MEDIAN = "Median overall survival, months"
_STOPPED, _FATAL = "Stopped for a side effect", "Adverse event leading to death"

TRIALS = (
    Trial(
        "PROSPER",
        "enzalutamide",
        0.29,
        Figure(_MEDIAN, 67.0, 56.3, _STERNBERG),
        0.73,
        (0.61, 0.89),
        _STERNBERG,
        (
            Figure("Fatigue", 32.6, 13.8, _HUSSAIN),
            Figure("Hypertension", 11.9, 5.2, _HUSSAIN),
            Figure("Fall", 11.4, 4.1, _HUSSAIN),
            Figure("Major cardiovascular event", 5.2, 2.8, _HUSSAIN),
            Figure("Mental impairment", 5.2, 1.9, _HUSSAIN),
            Figure("Seizure", 0.3, 0.0, _HUSSAIN),
            Figure("Serious adverse event", 24.3, 18.3, _HUSSAIN),
            Figure(_STOPPED, 9.4, 6.0, _HUSSAIN),
            Figure(_FATAL, 3.4, 0.6, _HUSSAIN),
        ),
    ),
    Trial(
        "SPARTAN",
        "apalutamide",
        0.28,
        Figure(_MEDIAN, 73.9, 59.9, _SMITH_FINAL),
        0.78,
        (0.64, 0.96),
        _SMITH_FINAL,
        (
            Figure("Fatigue", 30.4, 21.1, _REVIEW_2021),
            Figure("Hypertension", 24.8, 19.8, _REVIEW_2021),
            Figure("Rash", 23.8, 5.5, _REVIEW_2021),
            Figure(_STOPPED, 10.6, 7.0, _SMITH),
            Figure(_FATAL, 1.2, 0.3, _REVIEW_2020),
        ),
    ),
    Trial(
        "ARAMIS",
        "darolutamide",
        0.41,
        Figure("Alive at 3 years, %", 83, 77, _FIZAZI_FINAL),
        0.69,
        None,
        "Fizazi et al., J Clin Oncol 2020;38 suppl:5514",
        (
            Figure("Fatigue", 12.1, 8.7, _LABEL),
            Figure("Hypertension (final analysis)", 7.8, 6.5, _REVIEW_2021),
            Figure("Fall", 4.2, 4.7, _FIZAZI),
            Figure("Fracture", 4.2, 3.6, _LABEL),
            Figure("Seizure", 0.2, 0.2, _FIZAZI),
            Figure("Serious adverse event", 24.8, 20.0, _FIZAZI),
            Figure(_STOPPED, 8.9, 8.7, _REVIEW_2020),
            Figure(_FATAL, 3.9, 3.2, _REVIEW_2020),
        ),
    ),
)

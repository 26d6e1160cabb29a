"""The written part of each shipped nmCRPC card."""

from ...models.card import Description, Example, Source
from .bedside.evidence import GUIDELINES
from .bedside.inputs import AGE, BMI, CHARLSON, GLEASON, NODES, PSA, PSADT, SCREENING

ENDPOINT = "Metastasis, or death from any cause"
PAPER = Source(
    citation="Method: Li et al., BioMedInformatics 2025;5(3):42. "
    "doi:10.3390/biomedinformatics5030042"
)
NETWORK_METHOD = (
    "One recurrent network for each treatment reads the visits up to the landmark, through two GRU "
    "layers, and gives a Weibull curve. Each curve is the mean over the networks of a "
    "cross-validation. A gap takes the last value before it, or else the mean. There is no likely "
    "range."
)
NETWORK_LIMITS = [
    "Treatment was not randomised. Reasons for treating that were not recorded can bias the gain.",
    "It is for men who are alive without metastasis at the landmark.",
    "It ranks no drugs, and does not count side effects.",
]

_HISTORY = """10 Jun 2025  <0.1
15 Oct 2025  0.9
12 Jan 2026  1.5
20 Apr 2026  2.4
15 Jul 2026  3.9"""
_CONFIRMED: dict[str, str | float] = {
    "on_adt": "yes",
    "distant_metastasis": "no",
    "testosterone": 18,
}

TRIALS = Description(
    tool="nmcrpc",
    name="trials",
    title="Three randomised trials",
    version="1",
    basis="published",
    population="men in the PROSPER, SPARTAN and ARAMIS trials",
    audience="Men on continuous ADT with castrate testosterone, no distant metastasis on "
    "conventional imaging, a PSA of 2 ng/mL or more and a doubling time of 10 months or less.",
    era="trials reported 2018 to 2020",
    event="metastasis or death",
    starts_at="other",
    endpoint=ENDPOINT,
    time_origin="the decision",
    last_month=36,
    usual_months=[12, 24, 36],
    headline_month=24,
    inputs=[PSADT, PSA, NODES, GLEASON, *SCREENING],
    unknown_rule="taken as the trials' average",
    notices=[
        "Built from trial summaries. It has not been validated on patients.",
        "It ranks no drugs. Age and other illness are not inputs.",
    ],
    examples=[
        Example(
            label="A rising PSA history",
            values={"history": _HISTORY, "nodes": "N0", "gleason": 8, **_CONFIRMED},
        ),
        Example(
            label="PSA 12, doubling in 4.5 months",
            values={"psadt_months": 4.5, "psa": 12, "nodes": "N0", "gleason": 7},
        ),
        Example(
            label="PSA 4, doubling in 8 months, falls",
            values={"psadt_months": 8, "psa": 4, "nodes": "N0", "gleason": 7, "falls": "yes"},
        ),
        Example(
            label="PSA 3.5, doubling in 16 months",
            values={"psadt_months": 16, "psa": 3.5, "nodes": "N0", "gleason": 8},
        ),
    ],
    method="A Weibull curve through SPARTAN's placebo median, moved by four risk factors from that "
    "trial. Intensifying multiplies the hazard by 0.32 (0.25 to 0.41), the pooled result of the "
    "three trials. An unknown factor counts as the trials' average. The likely range reflects the "
    "treatment effect only.",
    sources=[
        Source(citation="PROSPER: Hussain et al., N Engl J Med 2018;378:2465."),
        Source(citation="SPARTAN: Smith et al., N Engl J Med 2018;378:1408."),
        Source(citation="ARAMIS: Fizazi et al., J Clin Oncol 2020;38 suppl:5514."),
        Source(citation="Risk factors: Small et al., ASCO 2018 poster, as reported by UroToday."),
    ],
    limits=[
        "The trials' median follow-up was 15 to 20 months, so the curves stop at 36.",
        "The factors are steps, so an estimate jumps at a doubling time of 6 months and at a PSA "
        "of 7.8 ng/mL. They come from an analysis that was not planned in advance.",
        "The share of men with a doubling time over 6 months is borrowed from ARAMIS, and the "
        "share with Gleason 7 or less is assumed to be half.",
        "The three trials' effects differ by more than chance (I-squared 78%).",
        "It covers enzalutamide, apalutamide and darolutamide. No randomised trial of abiraterone "
        "in nmCRPC was found.",
        GUIDELINES,
    ],
)

WTTE_RNN_DEMO = Description(
    tool="nmcrpc",
    name="wtte-rnn-demo",
    title="Recurrent networks (demonstration)",
    version="1",
    basis="simulated",
    population="simulated men",
    audience="Anyone who wants to see the method of Li et al. at work. Not for patient care.",
    era="simulated",
    event="metastasis or death",
    starts_at="other",
    endpoint=ENDPOINT,
    time_origin="the landmark, 12 months after nmCRPC began",
    last_month=60,
    usual_months=[12, 24, 36, 48, 60],
    headline_month=24,
    inputs=[AGE, PSA, GLEASON, BMI, CHARLSON, *SCREENING],
    notices=["Fitted to simulated men. The risks and the effect of treatment are made up."],
    examples=[
        Example(
            label="72, with a rising PSA history",
            values={
                "history": _HISTORY,
                "age": 72,
                "gleason": 8,
                "bmi": 27,
                "charlson": 2,
                **_CONFIRMED,
            },
        ),
        Example(
            label="68, fit, Gleason 9",
            values={"age": 68, "psa": 12, "gleason": 9, "bmi": 28, "charlson": 1},
        ),
        Example(
            label="84, other illnesses, Gleason 7",
            values={"age": 84, "psa": 4, "gleason": 7, "bmi": 26, "charlson": 5},
        ),
    ],
    method=NETWORK_METHOD,
    sources=[PAPER],
    limits=[
        "The paper's cohort is private. These men resemble its Table 1 in age, body mass, Gleason "
        "score, doubling time and the share treated. Who is at risk, and why, is made up.",
        *NETWORK_LIMITS[1:],
    ],
)

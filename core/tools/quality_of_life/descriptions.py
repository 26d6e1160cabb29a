"""The written part of each shipped card."""

from ...models.card import Description, Example, Source
from .bedside.epic import DOMAINS
from .bedside.inputs import ANSWERS, CODING, ERECTION_AIDS, SCORES, TREATMENT

PAPER = Source(
    citation="Method: Explainable Analytics to Predict the Quality of Life in Patients with "
    "Prostate Cancer from Longitudinal Data."
)
EPIC = Source(
    citation="EPIC-26: Szymanski et al., Urology 2010;76:1245. Important differences: Skolarus et "
    "al., Urology 2015;85:101. doi:10.1016/j.urology.2014.08.044",
    terms="Take answers from the University of Michigan's own form; the labels here are reminders.",
)
SIDE_EFFECTS_ONLY = (
    "These are side effects only, and say nothing about control of the cancer. Surveillance does "
    "not suit high-risk disease."
)
NETWORK_METHOD = (
    "Patients are clustered by k-means, and a deep network in each cluster ranks the variables. At "
    "most ten go into a 10-unit network for each score, and into a Bayesian network that gives the "
    "chance of a good score. 70% of the patients fit all this, 15% choose among the rankings and "
    "set the 80% prediction intervals, and 15% test it."
)
NETWORK_LIMITS = [
    "It was tested only on patients from the file that it was trained on.",
    "Its effects are associations. Treatments may differ because their patients did.",
    "Patients without a follow-up score are left out, and may have fared worse.",
    "The score and the chance of a good one come from two networks, which can disagree.",
]


def _man(label: str, scores: tuple[float, ...], **others: str | float) -> Example:
    return Example(label=label, values=dict(zip(DOMAINS, scores, strict=True)) | others)


EXAMPLES = [
    _man(
        "Dry, with weaker erections",
        (100, 88, 96, 60, 95),
        treatment="prostatectomy",
        q1=5,
        q3=0,
        q9=3,
        erection_aids="no",
    ),
    _man(
        "Dry and potent",
        (100, 94, 100, 90, 100),
        treatment="prostatectomy",
        q1=5,
        q3=0,
        q9=4,
        erection_aids="no",
    ),
    _man(
        "Some leaking, few erections",
        (73, 69, 92, 25, 85),
        treatment="external_beam",
        q1=3,
        q3=0,
        q9=2,
        erection_aids="no",
    ),
]

PUBLISHED = Description(
    tool="quality-of-life",
    name="published",
    title="Published studies",
    version="1",
    basis="published",
    population="men with localised prostate cancer in the ProtecT trial and other studies",
    audience="Men with localised prostate cancer who have not yet been treated.",
    era="ProtecT recruited 1999 to 2009, and TrueNTH UK 2015 to 2019",
    event="scores",
    starts_at="other",
    endpoint="Side effects as men reported them",
    time_origin="randomisation, diagnosis or treatment, as each study did",
    last_month=12,
    usual_months=[12],
    inputs=[TREATMENT, *SCORES, *ANSWERS, ERECTION_AIDS, CODING],
    auxiliary=[field.name for field in (*ANSWERS, ERECTION_AIDS, CODING)],
    outcomes=[domain.outcome for domain in DOMAINS.values()],
    unknown_rule="the figures that need it are left empty",
    notices=[SIDE_EFFECTS_ONLY],
    examples=EXAMPLES,
    method="Nothing is fitted. Each study's figures stand on their own and are never merged. A "
    "domain score is the man's own plus one study's average change, where that study gives one.",
    sources=[EPIC],
    limits=[
        "The scores are group averages, and have not been validated for single men.",
        "Only ProtecT was randomised. In the other studies, different men chose each treatment.",
        "ProtecT's figures are second-hand, and several studies were read in abstract only.",
        "A missing figure describes our sources, not the literature, and never means no change.",
        "The sexual change is applied to scores of 45 to 67 only: the study's mean, give or take "
        "one important difference. Men who start higher lose more.",
    ],
)
DEMO = {
    "title": "Demonstration: the paper's method",
    "version": "1",
    "population": "simulated men",
    "audience": "Seeing how the paper's method works. Not for patient care.",
    "era": "1,214 simulated men",
    "endpoint": "EPIC-26 scores after a year",
    "sources": [PAPER, EPIC],
}

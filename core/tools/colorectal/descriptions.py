"""The written part of each shipped colorectal card."""

from ...models.card import Description, Example, Exclusion, Source
from ...patients.common import AGE, SEX
from .bedside.inputs import (
    BOWEL_STAGE,
    CLINICAL_STAGE,
    HISTOLOGY,
    PAPER_INPUTS,
    RESECTED,
    SITE,
    SUBSITE,
)

YEARS = [12.0, 24.0, 36.0, 48.0, 60.0]

FOSP = Source(
    citation="Registro Hospitalar de Câncer, Fundação Oncocentro de São Paulo (FOSP), diagnoses of "
    "2000 to 2019, in the extract published on GitHub by JoaoVitorSesma.",
    terms="FOSP open data.",
)
UCAN = Source(
    citation="U-CAN cohort: Nunes et al., Nature 2024;633:137-146, Supplementary Table 1. "
    "doi:10.1038/s41586-024-07769-3",
    terms="Supplement to an article that is free to read.",
)
TCGA = Source(
    citation="The Cancer Genome Atlas Research Network, projects COAD and READ, with outcomes "
    "from the TCGA Clinical Data Resource.",
    terms="Open-access tier.",
)

_NOT_INPUTS = "Lymph node counts and CEA are not among this model's inputs."
_ANY_CAUSE = (
    "It counts deaths from any cause, so part of an older patient's risk is not the cancer's."
)
_NO_TREATMENT = (
    "Treatment is not an input. The figures reflect the care given at the time, and cannot show "
    "the benefit of chemotherapy or surgery."
)
_EXAMPLES = [
    Example(
        label="Man, 67, stage III colon",
        values={"age": 67, "sex": "male", "stage": "III", "site": "colon"},
    ),
    Example(
        label="Woman, 78, stage II colon",
        values={"age": 78, "sex": "female", "stage": "II", "site": "colon"},
    ),
    Example(
        label="Man, 58, stage IV rectum",
        values={"age": 58, "sex": "male", "stage": "IV", "site": "rectum"},
    ),
]

SAO_PAULO = Description(
    tool="colorectal",
    name="sao-paulo",
    title="São Paulo registry",
    version="2",
    basis="patients",
    population="hospital patients in São Paulo, Brazil",
    audience="Adults newly diagnosed with carcinoma of the colon or rectum, stage I to IV. In "
    "stage IV they may or may not have surgery.",
    era="diagnosed 2000 to 2019",
    event="death",
    endpoint="Death from any cause",
    starts_at="diagnosis",
    time_origin="diagnosis",
    last_month=60,
    usual_months=YEARS,
    inputs=[AGE, SEX, CLINICAL_STAGE, SITE, SUBSITE, HISTOLOGY],
    notices=[_NOT_INPUTS],
    counterpart="sweden-us",
    examples=_EXAMPLES,
    method="A Cox model with its own baseline hazard for each site and stage. Stages I to III "
    "share one smooth effect of age, which may differ by stage and site from 50 on, and stage IV "
    "has its own. An unknown subsite or histology is averaged over the patients of the same site "
    "and stage. The likely range is a 95% confidence interval.",
    sources=[FOSP],
    limits=[
        "Survival in this largely public-hospital series is about 20 points below that of "
        "operated patients in Sweden. Its ranking of patients carries over; its figures do not.",
        "The registry's follow-up is cut at five years.",
        "The youngest patients did worse than those around 50, and so do their figures. Under 30 "
        "there were too few to be sure by how much.",
        "Stage is clinical stage, under TNM editions 5 to 7, without substages.",
        "The registry extract starts at age 20 and holds four histologies only.",
        _ANY_CAUSE,
        _NO_TREATMENT,
    ],
)

SWEDEN_US = Description(
    tool="colorectal",
    name="sweden-us",
    title="Sweden and US, after surgery",
    version="1",
    basis="patients",
    population="patients operated on in Sweden and the US",
    audience="Adults newly diagnosed with adenocarcinoma of the colon or rectum, whose tumour is "
    "removed by surgery.",
    era="diagnosed 1998 to 2019",
    event="death",
    endpoint="Death from any cause",
    starts_at="diagnosis",
    time_origin="diagnosis",
    last_month=60,
    usual_months=YEARS,
    inputs=[AGE, SEX, BOWEL_STAGE, SITE, RESECTED, HISTOLOGY],
    exclusions=[
        Exclusion(
            when={"stage": ["IV"], "resected": ["no", None]},
            reason="Nearly all of the Swedish and US patients had surgery, so in stage IV their "
            "figure applies only if the primary tumour is resected (done or planned).",
            better_model="sao-paulo",
        )
    ],
    notices=[_NOT_INPUTS],
    counterpart="sao-paulo",
    examples=_EXAMPLES,
    method="A Cox model refitted to two pooled cohorts, with one baseline hazard for stages I to "
    "III and another for stage IV. Age has no further effect below 50, or below 70 in stage IV: "
    "young patients are few here, and in the São Paulo registry they do no better than those a "
    "little older. The likely range is a 95% confidence interval.",
    sources=[UCAN, TCGA],
    limits=[
        "Both cohorts are tissue-bank series from academic hospitals, and they differ from each "
        "other by about ten points. The likely range does not include that difference.",
        "Stage IV figures come from patients whose tumour was sampled, nearly always at "
        "resection, and look better than those of all patients with metastases.",
        "Few patients were under 50, and TCGA's follow-up is short.",
        "The shape of the age effect was chosen with these cohorts in view, so the "
        "cross-validated check of each age group is a little optimistic.",
        "Stage is pathological in TCGA, and has no substages here. Histology is only checked, "
        "and grade and microsatellite status are not counted.",
        _ANY_CAUSE,
        _NO_TREATMENT,
    ],
)

PAPER = Source(
    citation="Method: “Survivability Prediction of Colorectal Cancer Patients: A System with "
    "Evolving Features for Continuous Improvement”."
)
STACK_METHOD = (
    "One classifier for each year, and for each site where both have deaths enough: k-NN, a "
    "decision tree and a random forest, stacked under naive Bayes. Censored patients count through "
    "weights, the stack's output is calibrated, and the years are put in falling order and joined "
    "by constant hazards. The likely range covers the calibration's uncertainty and the "
    "differences between the validation's models; the true uncertainty is somewhat wider."
)
_STEPS = (
    "Trees move in steps, so a small change of one value can move the figure by several points."
)

SAO_PAULO_STACK = SAO_PAULO.model_copy(
    update={
        "name": "sao-paulo-stack",
        "title": "São Paulo, stacked classifiers",
        "method": STACK_METHOD,
        "sources": [FOSP, PAPER],
        "limits": [*SAO_PAULO.limits, _STEPS],
    }
)

STACK_DEMO = Description(
    tool="colorectal",
    name="stack-demo",
    title="Demonstration: the paper's inputs",
    version="1",
    basis="simulated",
    population="simulated patients",
    audience="Teaching only. It shows the paper's method with its six colon and six rectal inputs.",
    era="all invented",
    event="death",
    endpoint="Death from any cause",
    starts_at="diagnosis",
    time_origin="diagnosis",
    last_month=60,
    usual_months=YEARS,
    inputs=[AGE, BOWEL_STAGE, SITE, *PAPER_INPUTS],
    examples=[
        Example(
            label="67, stage III colon, raised CEA",
            values={
                "age": 67,
                "stage": "III",
                "site": "colon",
                "subsite": "sigmoid colon",
                "cea": "raised",
                "clinical_nodes": "N1",
                "nodes_examined": 18,
            },
        ),
        Example(
            label="Woman, 59, stage II rectum",
            values={
                "age": 59,
                "stage": "II",
                "site": "rectum",
                "sex": "female",
                "extension": "T3",
                "tumour_size_mm": 45,
                "surgery": "resection",
            },
        ),
    ],
    method=STACK_METHOD,
    sources=[PAPER],
    limits=[
        "The paper's SEER cohort is not public. These patients and every effect in them were made "
        "up, so neither the figures nor their validation say anything about real patients.",
        _STEPS,
    ],
)

"""The written part of each shipped lung card."""

from ...models.card import Caution, Description, Example, Exclusion, Source
from .bedside.inputs import ADVANCED_INPUTS, RESECTED_INPUTS, with_staging_rules

PAPER = Source(
    citation="Method: “Predicting lung cancer survival prognosis based on the conditional survival "
    "bayesian network”."
)
METHOD = (
    "A Bayesian network over the inputs, with a Cox model as its survival node. An unknown input "
    "is averaged over exactly, given all that is known. Age counts in bands that begin at 45, 60 "
    "and 75, and other measurements in thirds, so the figure moves in steps. The likely range is a "
    "95% confidence interval for the Cox model; it takes the network and the choice of inputs as "
    "given."
)
_METASTATIC = (
    "This model comes from patients who had surgery. The few with stage IV disease did far better "
    "than such patients usually do, so it has no honest figure for metastatic disease."
)

RESECTED = Description(
    tool="lung",
    name="resected",
    title="Operated non-small-cell cancer",
    version="1",
    basis="patients",
    population="patients operated on for non-small-cell lung cancer in seven research cohorts",
    audience="Adults with non-small-cell lung cancer, stage I to III, removed by surgery, and "
    "ECOG 0 to 2.",
    era="diagnosed 1991 to 2013 where recorded",
    event="death",
    endpoint="Death from any cause",
    starts_at="diagnosis",
    time_origin="diagnosis",
    last_month=60,
    usual_months=[12, 24, 36, 48, 60],
    headline_month=36,
    inputs=with_staging_rules(RESECTED_INPUTS),
    exclusions=[
        Exclusion(
            when={"histology": ["small cell"]},
            reason="No patient behind this model had small-cell cancer, which behaves and is "
            "treated differently.",
        ),
        Exclusion(when={"stage": ["IV"]}, reason=_METASTATIC),
        Exclusion(when={"m_stage": ["M1"]}, reason=_METASTATIC),
    ],
    cautions=[
        Caution(
            when={"ecog": ["2"]},
            text="Few patients in the data had ECOG 2, and all were fit for surgery. The "
            "figure makes no allowance for poor performance status, and may be too hopeful.",
        ),
        Caution(
            when={"n_stage": ["N3"]},
            text="Hardly any patient in the data had N3 disease, which is seldom operable. The "
            "figure is that for stage III as a whole, and is probably too hopeful.",
        ),
    ],
    notices=[
        "Stage is pathological. These patients predate adjuvant targeted therapy and immunotherapy."
    ],
    examples=[
        Example(
            label="Woman, 63, stage I adenocarcinoma",
            values={"age": 63, "sex": "female", "stage": "I", "histology": "adenocarcinoma"},
        ),
        Example(
            label="Man, 71, T2, nodes not yet known",
            values={"age": 71, "sex": "male", "t_stage": "T2", "smoking": "former"},
        ),
        Example(label="Only N2 is known", values={"n_stage": "N2"}),
    ],
    method=METHOD,
    sources=[
        Source(
            citation="The Cancer Genome Atlas Research Network, projects LUAD and LUSC, with "
            "outcomes from the TCGA Clinical Data Resource.",
            terms="Open-access tier.",
        ),
        Source(
            citation="Gene Expression Omnibus series GSE68465, GSE31210, GSE50081, GSE42127 and "
            "GSE37745.",
            terms="Public deposits.",
        ),
        PAPER,
    ],
    limits=[
        "With stage or histology unknown, the figure still assumes operable non-small-cell cancer.",
        "Staging editions are mixed, and all predate the 8th. In GSE68465, stage is derived from T "
        "and N.",
        "Performance status and lung function were recorded in TCGA only, for a minority. That "
        "they do not move the estimate does not show that they do not matter.",
        "TCGA's time runs from diagnosis; the other series do not state their origin.",
        "It counts deaths from any cause, and treatment is not an input.",
    ],
)

ADVANCED = Description(
    tool="lung",
    name="advanced",
    title="Historical: metastatic, in hospital",
    version="1",
    basis="patients",
    historical=True,
    population="seriously ill US hospital patients with metastatic lung cancer in the early 1990s",
    audience="Teaching only. It shows the network with blood tests and vital signs, in hospital "
    "patients with metastatic lung cancer.",
    era="followed to the end of 1994",
    time_origin="study entry",
    event="death",
    endpoint="Death from any cause",
    starts_at="other",
    last_month=24,
    usual_months=[3, 6, 12, 24],
    headline_month=6,
    inputs=ADVANCED_INPUTS,
    notices=["Blood tests and vital signs are from the third day of the study."],
    examples=[
        Example(
            label="Man, 64, needs help, low albumin",
            values={
                "age": 64,
                "sex": "male",
                "adl_surrogate": 3,
                "albumin": 2.6,
                "white_cells": 14,
            },
        ),
        Example(
            label="Woman, 55, alert and independent",
            values={"age": 55, "sex": "female", "coma_score": 0, "adl_patient": 0},
        ),
    ],
    method=METHOD,
    sources=[
        Source(
            citation="The SUPPORT study of seriously ill hospital patients, data set support2.",
            terms="Data obtained from http://hbiostat.org/data courtesy of the Vanderbilt "
            "University Department of Biostatistics.",
        ),
        PAPER,
    ],
    limits=[
        "Treatment predates targeted drugs and immunotherapy, so survival is far out of date.",
        "Stage, histology and smoking were not recorded, nor were the units, which are assumed.",
        "Some associations are odd: a higher creatinine goes with longer survival here.",
    ],
)

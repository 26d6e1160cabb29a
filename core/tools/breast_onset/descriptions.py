"""The written part of each shipped breast onset card."""

from ...models.card import Description, Example, Exclusion, Source
from ...patients.inputs import Input
from .bedside import inputs as asked
from .bedside.lifestyle import ASSOCIATIONS
from .paper.simulator import OLDEST, YOUNGEST

TOOL_NAME = "breast-onset"
TIME_ORIGIN = "now"

PAPER = Source(
    citation="Personalized breast cancer onset prediction from lifestyle and health history "
    "information. A study of 18,288 women in Alberta's Tomorrow Project.",
)
ICARE = Source(
    citation="Pal Choudhury et al., Comparative validation of breast cancer risk prediction models "
    "and projections for future risk stratification. PMID 31165158. Coefficients, rates and "
    "reference women from py-icare (github.com/jeyabbalas/py-icare), by Jeya Balaji "
    "Balasubramanian.",
    terms="MIT licence.",
)
BCRAT = Source(
    citation="The US National Cancer Institute's Breast Cancer Risk Assessment Tool. Constants as "
    "listed in the R package BCRA 2.1.2, by Fanni Zhang.",
    terms="The model's published constants only; none of the package's code (GPL) is used.",
)

SAFETY_EXCLUSIONS = [
    Exclusion(when={question.name: ["yes"]}, reason=reason)
    for question, reason in asked.SAFETY_QUESTIONS
]
DENSITY = "Breast density is not counted. Dense breasts raise the risk."
LOCAL_METHOD = (
    "The pipeline {pipeline} (imputer, selection, learner), chosen from {pipelines} by five-fold "
    "cross-validation on four fifths of the women. It was fitted to those and tested on the last "
    "fifth, which played no part in the choice. An unknown answer is averaged over the women it "
    "was fitted to. Any end of follow-up but the event counts as censoring, death included."
)
_NOT_SCREENING = "A low figure is no reason to skip screening or to ignore a symptom."
RISK_FACTORS: list[Input] = [
    asked.MENARCHE_AGE,
    asked.BIRTHS,
    asked.FIRST_BIRTH_AGE,
    asked.CONTRACEPTION,
    asked.ALCOHOL,
    asked.BENIGN_BREAST_DISEASE,
    asked.FAMILY_HISTORY,
    asked.HEIGHT,
    asked.WEIGHT,
    asked.BMI,
    asked.MENOPAUSE_AGE,
    asked.HORMONE_THERAPY,
]

_WOMEN: dict[str, dict[str, str | float]] = {
    "Woman, 56, on combined hormone therapy": {
        **{"age": 56, "race": "white", "menarche_age": 12, "births": 2, "first_birth_age": 28},
        **{"contraception": "former", "alcohol_g_day": 20, "height_cm": 165, "bmi": 28},
        **{"menopause_age": 51, "hormone_therapy": "combined", "benign_breast_disease": "no"},
        **{"family_history": "no", "relatives": 0, "biopsies": 0},
    },
    "Woman, 42, whose mother had breast cancer": {
        **{"age": 42, "race": "white", "menarche_age": 13, "births": 0},
        **{"contraception": "current", "alcohol_g_day": 10, "height_cm": 170, "bmi": 23},
        **{"benign_breast_disease": "no", "family_history": "yes", "relatives": 1, "biopsies": 0},
    },
}


_SAFE: dict[str, str | float] = {question.name: "no" for question in asked.SAFETY_INPUTS}
_EXAMPLES = [Example(label=label, values=values | _SAFE) for label, values in _WOMEN.items()]

_ICARE_INPUTS = [asked.age_between(20, 89), asked.RACE, *RISK_FACTORS, *asked.SAFETY_INPUTS]
ICARE_LIT = Description(
    tool=TOOL_NAME,
    name="icare-lit",
    title="iCARE-Lit",
    version="1",
    basis="published",
    population="non-Hispanic white women",
    audience="Women aged 20 to 79 who have never had breast cancer and have no symptoms.",
    era="studies published by 2019",
    event="cancer onset",
    starts_at="assessment",
    endpoint="Breast cancer",
    time_origin=TIME_ORIGIN,
    last_month=720,
    usual_months=[60, 120],
    inputs=_ICARE_INPUTS,
    exclusions=[
        *SAFETY_EXCLUSIONS,
        Exclusion(
            when={"race": [choice.value for choice in asked.RACE.choices[1:]]},
            reason="iCARE-Lit was built for non-Hispanic white women.",
            better_model="gail",
        ),
    ],
    notices=[DENSITY],
    counterpart="gail",
    examples=_EXAMPLES,
    method="Odds ratios from the literature, one set under 50 and one from 50, multiply a baseline "
    "hazard that reproduces population incidence. The risk allows for death from other causes. An "
    "unknown answer is averaged over its distribution among the model's reference women, which "
    "stays the same in every what-if.",
    sources=[ICARE],
    limits=[
        "Its authors report 0.98 expected cases for each observed one (95% interval 0.87 to 1.11) "
        "under age 50 in a UK cohort. It has not been validated here on real women.",
        "The published figures have no standard errors, so there is no likely range.",
        "Her answers are taken to stay as they are. Stopping hormone therapy is credited at once "
        "and in full.",
        "The model links a higher weight with a lower risk under 50 and during hormone therapy. "
        "What-ifs never show that as a benefit of gaining weight or a harm of losing it.",
        ASSOCIATIONS,
        _NOT_SCREENING,
    ],
)

_GAIL_INPUTS: list[Input] = [
    asked.age_between(20, 89),
    asked.RACE,
    asked.MENARCHE_AGE,
    asked.BIRTHS,
    asked.FIRST_BIRTH_AGE,
    asked.RELATIVES,
    asked.BIOPSIES,
    asked.HYPERPLASIA,
    *asked.SAFETY_INPUTS,
]
GAIL = Description(
    tool=TOOL_NAME,
    name="gail",
    title="Gail model",
    version="1",
    basis="published",
    population="women of the same population group in the US",
    audience="Women aged 20 to 89 who have never had breast cancer and have no symptoms.",
    era="as in BCRA 2.1.2, whose rates for white women date from 1983 to 1987",
    event="cancer onset",
    starts_at="assessment",
    endpoint="Invasive breast cancer",
    time_origin=TIME_ORIGIN,
    last_month=840,
    usual_months=[60, 120],
    inputs=_GAIL_INPUTS,
    exclusions=SAFETY_EXCLUSIONS,
    unknown_rule="counted as the lowest risk",
    notices=[DENSITY],
    counterpart="icare-lit",
    examples=_EXAMPLES,
    method="Relative risks for her population group multiply that group's incidence in five-year "
    "bands of age. The risk allows for death from other causes.",
    sources=[BCRAT],
    limits=[
        "All 11 groups are US populations. Native American women, and those whose group is "
        "unknown, get the figures of white women.",
        "It counts an unknown answer as the lowest risk, and so may understate hers.",
        "In Black women from age 50, a biopsy without atypia gives a slightly lower figure than no "
        "biopsy. That is in the published model, and is no sign of protection.",
        "In the Hispanic and Asian groups it counts one affected relative at most, so a woman with "
        "more gets no figure.",
        "It has no lifestyle inputs, so it offers no what-ifs.",
        "The published figures have no standard errors, so there is no likely range. It has not "
        "been validated here on real women.",
        _NOT_SCREENING,
    ],
)

_DEMO_INPUTS = [asked.age_between(YOUNGEST, OLDEST), *RISK_FACTORS, *asked.SAFETY_INPUTS]
MTLR_DEMO = Description(
    tool=TOOL_NAME,
    name="mtlr-demo",
    title="The paper's pipeline, on simulated women",
    version="1",
    basis="simulated",
    population="women simulated from iCARE-Lit",
    audience="A demonstration of the paper's method. It is not for patient care.",
    era="simulated",
    event="cancer onset",
    starts_at="assessment",
    endpoint="Breast cancer",
    time_origin=TIME_ORIGIN,
    last_month=120,
    usual_months=[60, 120],
    inputs=_DEMO_INPUTS,
    exclusions=SAFETY_EXCLUSIONS,
    notices=[DENSITY],
    counterpart="icare-lit",
    examples=_EXAMPLES,
    method="The paper's winning pipeline: gaps filled by chained equations, features selected by "
    "an elastic-net Cox model, and multi-task logistic regression (MTLR). The features let effects "
    "differ before and after 50. An unknown answer is averaged over the simulated women.",
    sources=[PAPER, ICARE],
    limits=[
        "It was fitted to simulated women, so at best it repeats iCARE-Lit. Its validation says "
        "nothing about real women.",
        "It knows nothing of the paper's diet, supplement or social-support features.",
        "It ends at ten years, when the oldest simulated women reach iCARE-Lit's last age.",
        ASSOCIATIONS,
    ],
)

"""The inputs of the breast onset models."""

from ....patients.inputs import YES_OR_NO, Choice, ChoiceInput, Evidence, NumberInput, Slider, Unit

ACTIONABLE: Evidence = "association"
GRAMS_IN_A_DRINK = 14


def _yes_or_no(name: str, label: str, help: str) -> ChoiceInput:
    return ChoiceInput(name=name, label=label, help=help, optional=True, choices=YES_OR_NO)


def _number(
    name: str, label: str, help: str, span: tuple[float, float], unit: str = ""
) -> NumberInput:
    """An age, or without a unit a count."""
    return NumberInput(
        name=name,
        label=label,
        help=help,
        optional=True,
        unit=unit,
        whole=not unit,
        minimum=span[0],
        maximum=span[1],
        slider=Slider(start=span[0], stop=span[1], step=1),
    )


def age_between(youngest: float, oldest: float) -> NumberInput:
    field = _number("age", "Age now", "", (youngest, oldest), "years")
    return field.model_copy(update={"optional": False})


MENARCHE_AGE = _number(
    "menarche_age", "Age at first period", "Menarche, in completed years.", (7, 25), "years"
)
BIRTHS = _number("births", "Number of births", "Live births; 0 if she has had none.", (0, 20))
FIRST_BIRTH_AGE = _number(
    "first_birth_age",
    "Age at first birth",
    "Her age at her first live birth. Leave it empty if she has had none.",
    (10, 60),
    "years",
)
MENOPAUSE_AGE = _number(
    "menopause_age",
    "Age at menopause",
    "Her age when her periods stopped for good. Leave it empty if they have not.",
    (20, 65),
    "years",
)
CONTRACEPTION = ChoiceInput(
    name="contraception",
    label="Hormonal contraception",
    help="The pill or another hormonal method. Current use is taken to last until age 50.",
    optional=True,
    choices=[
        Choice(value="never", label="Never used"),
        Choice(value="former", label="Used in the past", aliases=["past", "stopped"]),
        Choice(value="current", label="Using now"),
    ],
    what_if=ACTIONABLE,
)
HORMONE_THERAPY = ChoiceInput(
    name="hormone_therapy",
    label="Menopausal hormone therapy",
    help="Also called HRT. Combined therapy is oestrogen with a progestogen. It counts from age "
    "50, and current use is taken to continue.",
    optional=True,
    choices=[
        Choice(value="never", label="Never used"),
        Choice(value="former", label="Used in the past", aliases=["past", "stopped"]),
        Choice(
            value="oestrogen_only",
            label="Using oestrogen only",
            aliases=["estrogen only", "oestrogen", "estrogen"],
        ),
        Choice(value="combined", label="Using combined therapy"),
    ],
    what_if=ACTIONABLE,
)
ALCOHOL = NumberInput(
    name="alcohol_g_day",
    label="Alcohol",
    help=f"Grams of pure alcohol. A US standard drink has {GRAMS_IN_A_DRINK} g; a UK unit has 8 g.",
    optional=True,
    unit="g a day",
    other_units=[
        Unit(name="drinks a week", column="alcohol_drinks_week", scale=GRAMS_IN_A_DRINK / 7),
        Unit(name="UK units a week", column="alcohol_units_week", scale=8 / 7),
    ],
    minimum=0,
    maximum=300,
    slider=Slider(start=0, stop=60, step=2),
    what_if=ACTIONABLE,
)
BENIGN_BREAST_DISEASE = _yes_or_no(
    "benign_breast_disease",
    "Benign breast disease",
    "A diagnosed breast condition that is not cancer, such as fibrocystic change.",
)
FAMILY_HISTORY = _yes_or_no(
    "family_history",
    "Breast cancer in a parent or sibling",
    "Whether a parent, sister or brother has had breast cancer.",
)
HEIGHT = NumberInput(
    name="height_cm",
    label="Height",
    optional=True,
    unit="cm",
    other_units=[
        Unit(name="in", column="height_in", scale=2.54),
        Unit(name="m", column="height_m", scale=100),
    ],
    minimum=120,
    maximum=210,
    slider=Slider(start=145, stop=185, step=1),
)
WEIGHT = NumberInput(
    name="weight_kg",
    label="Weight",
    help="With height, this gives the body mass index.",
    optional=True,
    unit="kg",
    other_units=[Unit(name="lb", column="weight_lb", scale=0.45359237)],
    minimum=25,
    maximum=300,
    slider=Slider(start=40, stop=140, step=1),
)
BMI = NumberInput(
    name="bmi",
    label="Body mass index",
    help="Weight in kilograms over the square of height in metres. Give this or weight.",
    optional=True,
    unit="kg/m²",
    minimum=12,
    maximum=80,
    slider=Slider(start=18.5, stop=40, step=0.5),
    what_if=ACTIONABLE,
)

# In the order of the National Cancer Institute's codes, 1 to 11.
_GROUPS = {
    "white": "White, not Hispanic",
    "black": "Black",
    "hispanic_us_born": "Hispanic, born in the US",
    "other_or_unknown": "Native American or other",
    "hispanic_foreign_born": "Hispanic, born outside the US",
    "chinese": "Chinese",
    "japanese": "Japanese",
    "filipino": "Filipino",
    "hawaiian": "Hawaiian",
    "other_pacific_islander": "Other Pacific Islander",
    "other_asian": "Other Asian",
}
RACE = ChoiceInput(
    name="race",
    label="Population group",
    help="The groups of the Gail model, all of which are populations of the United States.",
    optional=True,
    choices=[
        Choice(value=value, label=label, aliases=[str(code)])
        for code, (value, label) in enumerate(_GROUPS.items(), start=1)
    ],
)
BIOPSIES = _number(
    "biopsies", "Breast biopsies", "How many she has had, none of which showed cancer.", (0, 30)
)
HYPERPLASIA = _yes_or_no(
    "hyperplasia",
    "Atypical hyperplasia",
    "Whether any biopsy showed an overgrowth of abnormal cells that are not cancer.",
)
RELATIVES = _number(
    "relatives",
    "Close relatives with breast cancer",
    "First-degree relatives: her mother, sisters and daughters.",
    (0, 15),
)

# Each question, and why "yes" means no figure.
SAFETY_QUESTIONS = [
    (
        _yes_or_no(
            "breast_symptoms",
            "Breast symptoms now",
            "A lump, nipple discharge, or a change in the skin, nipple or shape of a breast.",
        ),
        "A breast symptom needs prompt examination, whatever the risk. Refer to a breast clinic.",
    ),
    (
        _yes_or_no(
            "previous_breast_cancer",
            "Previous breast cancer or carcinoma in situ",
            "Carcinoma in situ is ductal (DCIS) or lobular (LCIS).",
        ),
        "These models estimate a first breast cancer. After cancer or carcinoma in situ, ask her "
        "breast specialist for an assessment.",
    ),
    (
        _yes_or_no(
            "high_risk_gene",
            "Known high-risk gene",
            "A harmful variant, in her or her family, of a gene such as BRCA1, BRCA2, PALB2 or "
            "TP53.",
        ),
        "These models would understate the risk from a high-risk gene. Refer to a genetics "
        "service for specialist assessment.",
    ),
    (
        _yes_or_no(
            "strong_family_history",
            "Family history that warrants genetics referral",
            "For example several relatives with breast cancer, or one diagnosed young, in both "
            "breasts or in a man, or ovarian cancer in the family. Follow local referral rules.",
        ),
        "These models would understate the risk from such a family history. Refer to a genetics "
        "service for specialist assessment.",
    ),
    (
        _yes_or_no(
            "chest_radiotherapy",
            "Previous radiotherapy to the chest",
            "For example for Hodgkin lymphoma.",
        ),
        "These models would understate the risk after chest radiotherapy. Refer to a high-risk "
        "breast service for specialist assessment.",
    ),
]
SAFETY_INPUTS = [question for question, _ in SAFETY_QUESTIONS]

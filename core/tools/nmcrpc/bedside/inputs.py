"""The inputs of the nmCRPC models."""

from ....patients import common
from ....patients.inputs import YES_OR_NO, Choice, ChoiceInput, Input, NumberInput, Slider, Unit

PSA = NumberInput(
    name="psa",
    label="Latest PSA",
    help="Prostate-specific antigen in the latest blood test. 1 µg/L is 1 ng/mL.",
    unit="ng/mL",
    other_units=[
        Unit(name="µg/L", column="psa_ug_l", scale=1),
        Unit(name="ug/L", column="psa_mcg_l", scale=1),
    ],
    minimum=0,
    maximum=10_000,
    assay=True,
    slider=Slider(start=0.5, stop=50, step=0.5),
    what_if="association",
)
PSADT = NumberInput(
    name="psadt_months",
    label="PSA doubling time",
    help="How long PSA takes to double, from three or more tests on continuous hormone therapy. "
    "A negative time means that PSA is falling.",
    unit="months",
    other_units=[Unit(name="days", column="psadt_days", scale=1 / 30.4375)],
    minimum=-1_200,
    maximum=1_200,
    slider=Slider(start=1, stop=15, step=0.5),
    what_if="association",
)
NODES = ChoiceInput(
    name="nodes",
    label="Pelvic lymph nodes",
    help="N1 means cancer in the pelvic lymph nodes on imaging. Nodes further away are metastases.",
    optional=True,
    choices=[
        Choice(value="N0", label="N0: clear", aliases=["0", "cN0", "pN0", "negative", "no"]),
        Choice(value="N1", label="N1: involved", aliases=["1", "cN1", "pN1", "positive", "yes"]),
    ],
    unknown_spellings=["NX", "cNX", "pNX"],
    what_if="a different patient",
)
GLEASON = NumberInput(
    name="gleason",
    label="Gleason score",
    help="The sum of the two patterns in the pathology report, such as 7 for 3+4. Not the grade "
    "group, which runs from 1 to 5: group 1 is 6, groups 2 and 3 are 7, and 4 and 5 are 8 to 10.",
    optional=True,
    # Lower scores are no longer given, so 1 to 5 is far more likely to be a grade group.
    minimum=6,
    maximum=10,
    whole=True,
    slider=Slider(start=6, stop=10, step=1),
    what_if="a different patient",
)
AGE = common.AGE.model_copy(
    update={
        "label": "Age at nmCRPC",
        "help": "His age when PSA began to rise despite hormone therapy, without metastasis.",
        "slider": Slider(start=50, stop=95, step=1),
    }
)
BMI = NumberInput(
    name="bmi",
    label="Body mass index",
    help="Kilograms over the square of height in metres, or 703 times pounds over the square of "
    "height in inches.",
    unit="kg/m²",
    optional=True,
    minimum=12,
    maximum=80,
    slider=Slider(start=18, stop=45, step=1),
)
CHARLSON = NumberInput(
    name="charlson",
    label="Charlson comorbidity index",
    help="Points for other illnesses, such as 1 for heart failure or diabetes. Leave out age and "
    "the prostate cancer itself.",
    optional=True,
    minimum=0,
    maximum=37,
    whole=True,
    slider=Slider(start=0, stop=10, step=1),
    what_if="a different patient",
)


def _question(name: str, label: str, explanation: str) -> ChoiceInput:
    return ChoiceInput(name=name, label=label, help=explanation, optional=True, choices=YES_OR_NO)


ON_ADT = _question(
    "on_adt",
    "On continuous hormone therapy",
    "Androgen deprivation therapy (ADT): drugs or surgery that suppress testosterone.",
)
PRIOR_ARPI = _question(
    "prior_arpi",
    "Already intensified",
    "He takes or has taken enzalutamide, apalutamide, darolutamide or abiraterone. Bicalutamide "
    "and the other older antiandrogens do not count.",
)
METASTASIS = _question(
    "distant_metastasis",
    "Distant metastasis on CT, MRI or bone scan",
    "Cancer in bone, in an organ or in lymph nodes beyond the pelvis, on conventional imaging.",
)
TESTOSTERONE = NumberInput(
    name="testosterone",
    label="Testosterone",
    help="Castration resistance means a rising PSA at 50 ng/dL (1.7 nmol/L) or less.",
    unit="ng/dL",
    other_units=[
        Unit(name="nmol/L", column="testosterone_nmol_l", scale=28.84),
        Unit(name="ng/mL", column="testosterone_ng_ml", scale=100),
    ],
    optional=True,
    minimum=0,
    maximum=2_000,
    assay=True,
    slider=Slider(start=0, stop=100, step=5),
)
IMAGING = ChoiceInput(
    name="imaging",
    label="Imaging",
    help="The scans that looked for metastases. The trials used conventional ones.",
    optional=True,
    choices=[
        Choice(value="conventional", label="CT or MRI, and bone scan", aliases=["ct", "mri"]),
        Choice(value="psma-pet", label="PSMA-PET", aliases=["psma", "pet", "psma pet/ct"]),
    ],
)
SEIZURES = _question(
    "seizures", "Seizures", "A seizure at any time, or a condition that makes one likely."
)
FALLS = _question("falls", "Falls", "A recent fall, or a raised risk of falling.")
FRAILTY = _question("frailty", "Frailty", "Frail, or limited in daily life by other illness.")

# These decide whether a figure is given and what is said beside it. They never move a curve.
SCREENING: list[Input] = [
    ON_ADT,
    PRIOR_ARPI,
    METASTASIS,
    TESTOSTERONE,
    IMAGING,
    SEIZURES,
    FALLS,
    FRAILTY,
]

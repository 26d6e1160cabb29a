"""The inputs of the lung models. Every one may be unknown."""

from typing import Any

from ....patients import common
from ....patients.inputs import (
    YES_OR_NO,
    Choice,
    ChoiceInput,
    Evidence,
    Input,
    NumberInput,
    Slider,
    Unit,
)
from .staging import stages_with

_OPTIONAL = {"optional": True}
AGE = common.AGE.model_copy(update=_OPTIONAL)
SEX = common.SEX.model_copy(update=_OPTIONAL)
STAGE = common.STAGE.model_copy(
    update=_OPTIONAL
    | {
        "label": "Pathological stage",
        "help": "The TNM stage group of the resected specimen. For IIIA and the like, choose III.",
    }
)


def _tnm(letter: str, grades: range, help: str) -> ChoiceInput:
    def spellings(stem: str) -> list[str]:
        return [f"{p}{stem}{part}" for p in ("", "p", "c", "yp") for part in ("", *"abc", "mi")]

    return ChoiceInput(
        name=f"{letter.lower()}_stage",
        label=f"{letter} category",
        help=help,
        optional=True,
        choices=[
            Choice(
                value=f"{letter}{n}",
                label=f"{letter}{n}",
                aliases=[str(n), *spellings(f"{letter}{n}")],
            )
            for n in grades
        ],
        unknown_spellings=[f"{prefix}{letter}X" for prefix in ("", "p", "c")],
        what_if=None if letter == "M" else "a different patient",
    )


T_STAGE = _tnm(
    "T",
    range(1, 5),
    "The size and spread of the primary tumour. By size alone, in the 8th edition, T1 is up to "
    "3 cm, T2 up to 5, T3 up to 7 and T4 larger. Invading nearby structures raises it. Older "
    "editions, which staged these patients, counted more of the large tumours as T2.",
)
N_STAGE = _tnm(
    "N",
    range(4),
    "Spread to lymph nodes. N0: none. N1: hilar or lung nodes on the same side. N2: mediastinal "
    "nodes on the same side, or subcarinal. N3: nodes on the other side, or above the collarbone.",
)
M_STAGE = _tnm("M", range(2), "M1 is distant metastasis, which makes the disease stage IV.")


def with_staging_rules(inputs: list[Input]) -> list[Input]:
    """Make N2 with stage I, and the like, a contradiction."""

    def ruled(field: ChoiceInput) -> ChoiceInput:
        choices = [
            choice.model_copy(update={"only_with": {"stage": stages}})
            if 0 < len(stages := stages_with(choice.value)) < len(STAGE.choices)
            else choice
            for choice in field.choices
        ]
        return field.model_copy(update={"choices": choices})

    stages = [c for f in inputs if f.name == STAGE.name and f.kind == "choice" for c in f.choices]
    if not stages or not {c.value for c in stages} <= {c.value for c in STAGE.choices}:
        return inputs
    parts = (T_STAGE.name, N_STAGE.name, M_STAGE.name)
    return [ruled(f) if isinstance(f, ChoiceInput) and f.name in parts else f for f in inputs]


HISTOLOGY = ChoiceInput(
    name="histology",
    label="Histology",
    help="The tumour's type in the pathology report.",
    optional=True,
    choices=[
        Choice(value="adenocarcinoma", label="Adenocarcinoma"),
        Choice(
            value="squamous", label="Squamous", aliases=["squamous cell", "squamous cell carcinoma"]
        ),
        Choice(value="large cell", label="Large cell", aliases=["large cell carcinoma"]),
        Choice(value="other", label="Other non-small-cell"),
        Choice(value="small cell", label="Small cell", aliases=["SCLC", "small cell carcinoma"]),
    ],
    what_if="a different patient",
)
SMOKING = ChoiceInput(
    name="smoking",
    label="Smoking",
    help="Never usually means under 100 cigarettes in a lifetime. Former: more, but has stopped.",
    optional=True,
    choices=[
        Choice(value="never", label="Never", aliases=["never smoker", "never smoked"]),
        Choice(value="former", label="Former", aliases=["former smoker", "ex", "ex-smoker"]),
        Choice(value="current", label="Current", aliases=["current smoker"]),
    ],
    what_if="association",
)
ECOG = ChoiceInput(
    name="ecog",
    label="ECOG performance status",
    help="0: fully active. 1: light work only. 2: self-care, and up for over half the day. "
    "3: in bed or a chair for over half the day. 4: completely disabled.",
    optional=True,
    choices=[Choice(value=str(score), label=str(score)) for score in range(5)],
    what_if="association",
)

SURGERY = ChoiceInput(
    name="surgery",
    label="Tumour resected (done or planned)",
    help="Whether the lung tumour has been removed by surgery, or that surgery is planned.",
    optional=True,
    choices=YES_OR_NO[::-1],
)


def _number(
    name: str,
    label: str,
    unit: str,
    limits: tuple[float, float],
    slider: tuple[float, float, float],
    what_if: Evidence = "association",
    **more: Any,
) -> NumberInput:
    return NumberInput(
        name=name,
        label=label,
        unit=unit,
        minimum=limits[0],
        maximum=limits[1],
        slider=Slider(start=slider[0], stop=slider[1], step=slider[2]),
        optional=True,
        what_if=what_if,
        **more,
    )


def _lung_function(test: str, help: str) -> NumberInput:
    return _number(
        f"{test.lower()}_percent", test, "% of predicted", (10, 200), (30, 130, 5), help=help
    )


def _daily_activities(teller: str, label: str) -> NumberInput:
    help = "How many of seven daily activities, such as bathing, this person says need help."
    return _number(f"adl_{teller}", label, "", (0, 7), (0, 7, 1), help=help, whole=True)


def _in_micromoles(name: str, per_mg_dl: float) -> list[Unit]:
    return [Unit(name="µmol/L", column=f"{name}_umol_l", scale=1 / per_mg_dl)]


RESECTED_INPUTS: list[Input] = [
    *(AGE, SEX, STAGE, T_STAGE, N_STAGE, M_STAGE, HISTOLOGY, SMOKING, ECOG),
    _lung_function("FEV1", "Forced expiratory volume in one second, before a bronchodilator."),
    _lung_function("DLCO", "The lung's diffusing capacity for carbon monoxide."),
]
ADVANCED_INPUTS: list[Input] = [
    AGE.model_copy(update={"label": "Age"}),
    SEX,
    _number(
        *("comorbidity_count", "Other diseases", "", (0, 15), (0, 6, 1)),
        help="The number of comorbidities: long-term illnesses besides the cancer.",
        whole=True,
    ),
    _number(
        *("coma_score", "SUPPORT coma score", "", (0, 100), (0, 100, 5)),
        help="0 is alert and 100 is deep coma. This is not the Glasgow coma scale.",
    ),
    _daily_activities("patient", "Help needed (patient)"),
    _daily_activities("surrogate", "Help needed (carer)"),
    _number(
        "mean_arterial_pressure",
        "Mean arterial pressure",
        "mmHg",
        (20, 220),
        (45, 140, 5),
        help="About the diastolic pressure plus a third of the gap up to the systolic.",
    ),
    _number(
        "heart_rate", "Heart rate", "per minute", (5, 300), (50, 160, 5), help="Beats a minute."
    ),
    _number(
        "respiratory_rate",
        "Respiratory rate",
        "per minute",
        (2, 90),
        (8, 44, 2),
        help="Breaths a minute.",
    ),
    _number(
        *("temperature", "Temperature", "°C", (28, 44), (35, 40, 0.2)),
        other_units=[Unit(name="°F", column="temperature_f", scale=5 / 9, offset=-160 / 9)],
    ),
    _number(
        "white_cells",
        "White cells",
        "×10⁹/L",
        (0, 300),
        (1, 35, 1),
        assay=True,
        help="The white blood cell count. 1 ×10⁹/L is 1,000 per µL, or per mm³.",
        other_units=[Unit(name="per µL", column="white_cells_per_ul", scale=0.001)],
    ),
    _number(
        *("albumin", "Albumin", "g/dL", (0.5, 7), (1.5, 5, 0.1)),
        other_units=[Unit(name="g/L", column="albumin_g_l", scale=0.1)],
        help="The main protein in blood serum. It falls with illness and poor nutrition.",
    ),
    _number(
        *("bilirubin", "Bilirubin", "mg/dL", (0, 60), (0.2, 4, 0.1)),
        other_units=_in_micromoles("bilirubin", 17.1),
        help="Total serum bilirubin, which rises when the liver or bile ducts fail.",
        assay=True,
    ),
    _number(
        *("creatinine", "Creatinine", "mg/dL", (0.1, 25), (0.4, 4, 0.1)),
        other_units=_in_micromoles("creatinine", 88.4),
        help="Serum creatinine, which rises as the kidneys fail.",
    ),
    _number(
        "sodium",
        "Sodium",
        "mmol/L",
        (100, 190),
        (120, 155, 1),
        help="Serum sodium. The figure is the same in mEq/L.",
    ),
]
